package com.jogamp.opencl.llb.impl;

import com.jogamp.opencl.llb.CL11;
import dev.joclrs.internal.FunctionTable;

/** Says which functions {@link CLImpl11} has. */
public final class CLProcAddressTable11 extends FunctionTable {
    public CLProcAddressTable11() {
        super(CL11.class);
    }
}

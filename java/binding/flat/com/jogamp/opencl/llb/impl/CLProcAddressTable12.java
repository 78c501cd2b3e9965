package com.jogamp.opencl.llb.impl;

import com.jogamp.opencl.llb.CL12;
import dev.joclrs.internal.FunctionTable;

/** Says which functions {@link CLImpl12} has. */
public final class CLProcAddressTable12 extends FunctionTable {
    public CLProcAddressTable12() {
        super(CL12.class);
    }
}

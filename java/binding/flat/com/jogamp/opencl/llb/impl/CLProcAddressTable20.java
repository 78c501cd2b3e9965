package com.jogamp.opencl.llb.impl;

import com.jogamp.opencl.llb.CL20;
import dev.joclrs.internal.FunctionTable;

/** Says which functions {@link CLImpl20} has. */
public final class CLProcAddressTable20 extends FunctionTable {
    public CLProcAddressTable20() {
        super(CL20.class);
    }
}

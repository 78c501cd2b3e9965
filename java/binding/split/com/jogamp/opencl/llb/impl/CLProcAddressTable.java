package com.jogamp.opencl.llb.impl;

import com.jogamp.opencl.llb.gl.CLGL;
import dev.joclrs.internal.FunctionTable;

/** Says which functions {@link CLImpl} has. */
public final class CLProcAddressTable extends FunctionTable {
    public CLProcAddressTable() {
        super(CLGL.class);
    }
}

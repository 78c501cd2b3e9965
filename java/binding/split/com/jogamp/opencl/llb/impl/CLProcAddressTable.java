package com.jogamp.opencl.llb.impl;

import com.jogamp.gluegen.runtime.FunctionAddressResolver;
import com.jogamp.gluegen.runtime.ProcAddressTable;
import com.jogamp.opencl.llb.gl.CLGL;
import dev.joclrs.internal.FunctionTable;

/** The addresses of the C functions behind {@link CLImpl}. */
public final class CLProcAddressTable extends FunctionTable {
    public CLProcAddressTable() {
        super(CLGL.class);
    }

    public CLProcAddressTable(FunctionAddressResolver resolver) {
        super(CLGL.class, resolver);
    }

    @Override
    protected ProcAddressTable stockTable() {
        return StockCLAbstractImpl.getCLProcAddressTable();
    }
}

package com.jogamp.opencl.llb.impl;

import com.jogamp.gluegen.runtime.FunctionAddressResolver;
import com.jogamp.gluegen.runtime.ProcAddressTable;
import com.jogamp.opencl.llb.CL20;
import dev.joclrs.internal.FunctionTable;

/** The addresses of the C functions behind {@link CLImpl20}. */
public final class CLProcAddressTable20 extends FunctionTable {
    public CLProcAddressTable20() {
        super(CL20.class);
    }

    public CLProcAddressTable20(FunctionAddressResolver resolver) {
        super(CL20.class, resolver);
    }

    @Override
    protected ProcAddressTable stockTable() {
        return StockCLImpl20.getAddressTable();
    }
}

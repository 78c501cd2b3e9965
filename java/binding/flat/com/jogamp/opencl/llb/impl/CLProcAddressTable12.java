package com.jogamp.opencl.llb.impl;

import com.jogamp.gluegen.runtime.FunctionAddressResolver;
import com.jogamp.gluegen.runtime.ProcAddressTable;
import com.jogamp.opencl.llb.CL12;
import dev.joclrs.internal.FunctionTable;

/** The addresses of the C functions behind {@link CLImpl12}. */
public final class CLProcAddressTable12 extends FunctionTable {
    public CLProcAddressTable12() {
        super(CL12.class);
    }

    public CLProcAddressTable12(FunctionAddressResolver resolver) {
        super(CL12.class, resolver);
    }

    @Override
    protected ProcAddressTable stockTable() {
        return StockCLImpl12.getAddressTable();
    }
}

package com.jogamp.opencl.llb.impl;

import com.jogamp.gluegen.runtime.FunctionAddressResolver;
import com.jogamp.gluegen.runtime.ProcAddressTable;
import com.jogamp.opencl.llb.CL11;
import dev.joclrs.internal.FunctionTable;

/** The addresses of the C functions behind {@link CLImpl11}. */
public final class CLProcAddressTable11 extends FunctionTable {
    public CLProcAddressTable11() {
        super(CL11.class);
    }

    public CLProcAddressTable11(FunctionAddressResolver resolver) {
        super(CL11.class, resolver);
    }

    @Override
    protected ProcAddressTable stockTable() {
        return StockCLImpl11.getAddressTable();
    }
}

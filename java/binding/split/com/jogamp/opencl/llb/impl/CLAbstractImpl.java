package com.jogamp.opencl.llb.impl;

import com.jogamp.opencl.llb.gl.CLGL;
import dev.joclrs.internal.Binding;
import dev.joclrs.internal.Startup;

/** JOCL's binding to OpenCL 1.1: {@code CLMemObjBinding} and its ten siblings. */
public abstract class CLAbstractImpl extends Binding implements CLGL {
    protected static final CLProcAddressTable addressTable = new CLProcAddressTable();

    /** The build makes each method of this class and of {@link CLImpl} go here, unless this is null. */
    final StockCLImpl stock = Startup.usesStock() ? new StockCLImpl() : null;

    public static boolean isAvailable() {
        return Startup.isAvailable() || Startup.usesStock() && addressTable.isFunctionAvailable("clGetPlatformIDs");
    }

    public static CLProcAddressTable getCLProcAddressTable() {
        Startup.require();
        return addressTable;
    }
}

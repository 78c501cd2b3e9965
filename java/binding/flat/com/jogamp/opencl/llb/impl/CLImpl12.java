package com.jogamp.opencl.llb.impl;

import com.jogamp.opencl.llb.CL12;
import dev.joclrs.internal.FlatBinding;
import dev.joclrs.internal.Startup;

/** JOCL's binding to OpenCL 1.2. */
public class CLImpl12 extends FlatBinding implements CL12 {
    protected static final CLProcAddressTable12 addressTable = new CLProcAddressTable12();

    /** The build makes each method go here, unless this is null. */
    private final StockCLImpl12 stock = Startup.usesStock() ? new StockCLImpl12() : null;

    public static boolean isAvailable() {
        return Startup.isAvailable() || Startup.usesStock() && StockCLImpl12.isAvailable();
    }

    public static CLProcAddressTable12 getAddressTable() {
        return addressTable;
    }
}

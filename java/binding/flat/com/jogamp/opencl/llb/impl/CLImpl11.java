package com.jogamp.opencl.llb.impl;

import com.jogamp.opencl.llb.CL11;
import dev.joclrs.internal.FlatBinding;
import dev.joclrs.internal.Startup;

/** JOCL's binding to OpenCL 1.1. */
public class CLImpl11 extends FlatBinding implements CL11 {
    protected static final CLProcAddressTable11 addressTable = new CLProcAddressTable11();

    /** The build makes each method go here, unless this is null. */
    private final StockCLImpl11 stock = Startup.usesStock() ? new StockCLImpl11() : null;

    public static boolean isAvailable() {
        return Startup.isAvailable() || Startup.usesStock() && StockCLImpl11.isAvailable();
    }

    public static CLProcAddressTable11 getAddressTable() {
        return addressTable;
    }
}

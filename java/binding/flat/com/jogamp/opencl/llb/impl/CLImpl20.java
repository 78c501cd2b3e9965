package com.jogamp.opencl.llb.impl;

import com.jogamp.opencl.llb.CL20;
import dev.joclrs.internal.FlatBinding;
import dev.joclrs.internal.Startup;

/** JOCL's binding to OpenCL 2.0. */
public class CLImpl20 extends FlatBinding implements CL20 {
    protected static final CLProcAddressTable20 addressTable = new CLProcAddressTable20();

    /** The build makes each method go here, unless this is null. */
    private final StockCLImpl20 stock = Startup.usesStock() ? new StockCLImpl20() : null;

    public static boolean isAvailable() {
        return Startup.isAvailable() || Startup.usesStock() && StockCLImpl20.isAvailable();
    }

    public static CLProcAddressTable20 getAddressTable() {
        return addressTable;
    }
}

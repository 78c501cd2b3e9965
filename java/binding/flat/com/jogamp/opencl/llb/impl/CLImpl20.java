package com.jogamp.opencl.llb.impl;

import com.jogamp.opencl.llb.CL20;
import dev.joclrs.internal.FlatBinding;
import dev.joclrs.internal.Startup;

/** JOCL's binding to OpenCL 2.0. */
public class CLImpl20 extends FlatBinding implements CL20 {
    protected static final CLProcAddressTable20 addressTable = new CLProcAddressTable20();

    public static boolean isAvailable() {
        return Startup.isAvailable();
    }

    public static CLProcAddressTable20 getAddressTable() {
        return addressTable;
    }
}

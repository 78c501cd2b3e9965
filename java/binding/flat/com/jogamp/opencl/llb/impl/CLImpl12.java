package com.jogamp.opencl.llb.impl;

import com.jogamp.opencl.llb.CL12;
import dev.joclrs.internal.FlatBinding;
import dev.joclrs.internal.Startup;

/** JOCL's binding to OpenCL 1.2. */
public class CLImpl12 extends FlatBinding implements CL12 {
    protected static final CLProcAddressTable12 addressTable = new CLProcAddressTable12();

    public static boolean isAvailable() {
        return Startup.isAvailable();
    }

    public static CLProcAddressTable12 getAddressTable() {
        return addressTable;
    }
}

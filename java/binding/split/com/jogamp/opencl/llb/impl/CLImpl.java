package com.jogamp.opencl.llb.impl;

/** The binding that {@code CLPlatform} makes. */
public class CLImpl extends CLAbstractImpl {
    public CLProcAddressTable getAddressTable() {
        return getCLProcAddressTable();
    }
}

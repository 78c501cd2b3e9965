package com.jogamp.opencl.llb.impl;

import com.jogamp.common.os.DynamicLibraryBundle;
import com.jogamp.common.os.DynamicLibraryBundleInfo;
import com.jogamp.common.util.RunnableExecutor;
import dev.joclrs.internal.FunctionTable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Describes the system's OpenCL library to GlueGen's loader, which jocl-rs itself does not use. The methods without
 * {@code Override} are only in the interface of later releases.
 */
public final class CLDynamicLibraryBundleInfo implements DynamicLibraryBundleInfo {
    protected CLDynamicLibraryBundleInfo() {
    }

    @Override
    public List<List<String>> getToolLibNames() {
        return Collections.singletonList(Arrays.asList("libOpenCL.so.1", "OpenCL"));
    }

    /** None, since the library of jocl-rs loads itself. */
    @Override
    public List<String> getGlueLibNames() {
        return Collections.emptyList();
    }

    public boolean searchToolLibInSystemPath() {
        return true;
    }

    public boolean searchToolLibSystemPathFirst() {
        return true;
    }

    public List<String> getSymbolForToolLibPath() {
        return Collections.singletonList("clCreateContext");
    }

    @Override
    public boolean shallLinkGlobal() {
        return true;
    }

    @Override
    public boolean shallLookupGlobal() {
        return false;
    }

    @Override
    public List<String> getToolGetProcAddressFuncNameList() {
        return Collections.singletonList("clGetExtensionFunctionAddress");
    }

    @Override
    public boolean useToolGetProcAdressFirst(String name) {
        return true;
    }

    /** An extension's function comes from the first platform. For any other, 0 sends GlueGen to the library. */
    @Override
    public long toolGetProcAddress(long finder, String name) {
        return name.endsWith("KHR") || name.endsWith("EXT") ? FunctionTable.addressOf(name) : 0;
    }

    @Override
    public RunnableExecutor getLibLoaderExecutor() {
        return DynamicLibraryBundle.getDefaultRunnableExecutor();
    }
}

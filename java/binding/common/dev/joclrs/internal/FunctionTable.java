package dev.joclrs.internal;

import com.jogamp.common.os.DynamicLookupHelper;
import com.jogamp.gluegen.runtime.FunctionAddressResolver;
import com.jogamp.gluegen.runtime.ProcAddressTable;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stands in for JOCL's table of addresses. It has the C functions of the first platform, unless it was told to look
 * elsewhere. The binding does not call through it, since each handle has its own driver.
 */
public abstract class FunctionTable extends ProcAddressTable {
    private final Class<?> functions;
    private final FunctionAddressResolver resolver;
    private final Map<String, Long> lookedUp = new ConcurrentHashMap<>();

    protected FunctionTable(Class<?> functions) {
        this(functions, (name, lookup) -> lookup.dynamicLookupFunction(name));
    }

    protected FunctionTable(Class<?> functions, FunctionAddressResolver resolver) {
        this.functions = functions;
        this.resolver = resolver;
    }

    /** The address of a function of the first platform or else of the built-in driver, or 0. */
    public static long addressOf(String name) {
        Startup.require();
        return Startup.usesStock() ? 0 : Math.max(PlatformCalls.getFunction(Staging.utf8(name)), 0);
    }

    /** The table that stock JOCL's binding calls through. Only for when that binding is in use. */
    protected abstract ProcAddressTable stockTable();

    @Override
    public void reset(DynamicLookupHelper lookup) {
        if (lookup == null) {
            throw new IllegalArgumentException("the lookup helper is null");
        }
        for (String name : names()) {
            lookedUp.put(name, resolver.resolve(name, lookup));
        }
    }

    @Override
    public void initEntry(String name, DynamicLookupHelper lookup) {
        lookedUp.put(checked(name), resolver.resolve(name, lookup));
    }

    @Override
    public long getAddressFor(String name) {
        Long address = lookedUp.get(checked(name));
        if (address != null) {
            return address;
        }
        return Startup.usesStock() ? stockTable().getAddressFor(name) : addressOf(name);
    }

    @Override
    protected boolean isFunctionAvailableImpl(String name) {
        return getAddressFor(name) != 0;
    }

    private String checked(String name) {
        if (name == null || !names().contains(name)) {
            throw new IllegalArgumentException(getClass().getName() + " has no entry for the function '" + name + "'");
        }
        return name;
    }

    /** The interface's methods, and the functions of the same version of OpenCL that JOCL has no method for. */
    private Set<String> names() {
        Set<String> names = new TreeSet<>(Arrays.asList("clEnqueueNativeKernel", "clGetExtensionFunctionAddress"));
        for (Method method : functions.getMethods()) {
            names.add(method.getName());
        }
        if (names.contains("clUnloadPlatformCompiler")) {
            names.addAll(Arrays.asList("clCompileProgram", "clLinkProgram"));
        }
        return names;
    }
}

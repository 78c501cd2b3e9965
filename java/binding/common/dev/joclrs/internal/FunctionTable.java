package dev.joclrs.internal;

import com.jogamp.gluegen.runtime.ProcAddressTable;
import java.lang.reflect.Method;

/** Stands in for JOCL's table of addresses. Every function can be called, and a driver without it gives an error. */
public class FunctionTable extends ProcAddressTable {
    private final Class<?> functions;

    protected FunctionTable(Class<?> functions) {
        this.functions = functions;
    }

    @Override
    protected final boolean isFunctionAvailableImpl(String name) {
        for (Method method : functions.getMethods()) {
            if (method.getName().equals(name)) {
                return true;
            }
        }
        return false;
    }
}

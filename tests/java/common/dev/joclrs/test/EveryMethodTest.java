package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.common.nio.Buffers;
import com.jogamp.common.nio.PointerBuffer;
import com.jogamp.opencl.CLKernel;
import com.jogamp.opencl.CLProgram;
import com.jogamp.opencl.llb.CL;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Calls every method of every binding class by reflection, with handles of each kind and with none. */
class EveryMethodTest extends OnDevice {
    private static final Set<String> WITHOUT_HANDLE = new HashSet<>(Arrays.asList("clGetPlatformIDs",
            "clIcdGetPlatformIDsKHR", "clUnloadCompiler", "clCreateContextFromType", "clSVMFree"));

    /** Each interface's methods, with an instance that has them. */
    static Map<Method, Object> methods() throws ReflectiveOperationException {
        Map<Method, Object> methods = new TreeMap<>(Comparator.comparing(Method::toString));
        for (String[] pair : new String[][] {{"gl.CLGL", ""}, {"CL11", "11"}, {"CL12", "12"}, {"CL20", "20"}}) {
            String api = "com.jogamp.opencl.llb." + pair[0];
            if (EveryMethodTest.class.getResource("/" + api.replace('.', '/') + ".class") != null) {
                Object binding = Class.forName("com.jogamp.opencl.llb.impl.CLImpl" + pair[1]).getConstructor()
                        .newInstance();
                for (Method method : Class.forName(api).getMethods()) {
                    methods.put(method, binding);
                }
            }
        }
        assertTrue(methods.size() >= 100, methods.size() + " methods");
        return methods;
    }

    /** Every {@code long} is {@code handle}, and every buffer is full of it. */
    private static Object argument(Class<?> type, long handle) throws ReflectiveOperationException {
        PointerBuffer handles = pointers(handle, handle, handle, handle, 0);
        List<Object> candidates = Arrays.asList(handles, handles.getBuffer(), Buffers.newDirectIntBuffer(4), bytes(8),
                "name", new String[] {""}, new int[4], new long[4], new byte[4]);
        for (Object candidate : candidates) {
            if (type.isInstance(candidate)) {
                return candidate;
            }
        }
        if (type.isPrimitive()) {
            return type == long.class ? (Object) handle : (Object) 1;
        }
        return type.isInterface()
                ? Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, values) -> null)
                : type.getMethod("create").invoke(null);
    }

    private static boolean fails(Method method, Object binding, long handle) throws ReflectiveOperationException {
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            arguments[i] = argument(types[i], handle);
        }
        Object result = method.invoke(binding, arguments);
        return result == null || result.equals(0L) || result instanceof Integer && (Integer) result < 0;
    }

    @Test
    @Tag(ANY_DRIVER)
    void everyMethodRefusesAStaleOrMadeUpHandle() throws ReflectiveOperationException {
        long stale = buffer(8);
        ok(cl.clReleaseMemObject(stale));
        for (Map.Entry<Method, Object> entry : methods().entrySet()) {
            for (long handle : new long[] {stale, 4096, -1}) {
                boolean failed = fails(entry.getKey(), entry.getValue(), handle);
                assertTrue(failed || WITHOUT_HANDLE.contains(entry.getKey().getName()), entry.getKey().toString());
            }
        }
    }

    /** The first handle is right for some methods, and then the others are of the wrong kind. */
    @Test
    void everyMethodSurvivesHandlesOfEveryKind() throws ReflectiveOperationException {
        CLProgram program = context.createProgram("kernel void name(global int *p) {}").build();
        CLKernel kernel = program.createCLKernel("name");
        long[] handles = {0, context.getPlatform().ID, device.ID, context.ID, queue.ID, buffer(64), kernel.ID,
            program.ID,
                    made(cl.clCreateSampler(context.ID, 0, CL.CL_ADDRESS_NONE, CL.CL_FILTER_NEAREST, error, 0))};
        for (Map.Entry<Method, Object> entry : methods().entrySet()) {
            if (!entry.getKey().getName().startsWith("clRelease")) {
                for (long handle : handles) {
                    fails(entry.getKey(), entry.getValue(), handle);
                }
            }
        }
        assertEquals(counting(8), read(buffer(CL.CL_MEM_COPY_HOST_PTR, 8, counting(8)), 8));
    }

    @Test
    void everyMethodSurvivesNullArguments() throws ReflectiveOperationException {
        for (Map.Entry<Method, Object> entry : methods().entrySet()) {
            for (long handle : new long[] {0, device.ID, context.ID, queue.ID}) {
                Object[] arguments = Arrays.stream(entry.getKey().getParameterTypes())
                        .map(type -> type == long.class ? (Object) handle : type == int.class ? (Object) 1 : null)
                                .toArray();
                if (!entry.getKey().getName().startsWith("clRelease")) {
                    assertDoesNotThrow(() -> entry.getKey().invoke(entry.getValue(), arguments),
                            entry.getKey().toString());
                }
            }
        }
    }
}

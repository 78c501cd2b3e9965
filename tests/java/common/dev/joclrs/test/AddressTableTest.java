package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.jogamp.common.os.DynamicLibraryBundle;
import com.jogamp.gluegen.runtime.FunctionAddressResolver;
import com.jogamp.gluegen.runtime.ProcAddressTable;
import com.jogamp.opencl.CLPlatform;
import com.jogamp.opencl.llb.impl.CLDynamicLibraryBundleInfo;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The tables of addresses, of each generation. */
class AddressTableTest {
    private static List<Class<? extends ProcAddressTable>> tables() throws ClassNotFoundException {
        List<Class<? extends ProcAddressTable>> tables = new ArrayList<>();
        for (String version : new String[] {"", "11", "12", "20"}) {
            String name = "com.jogamp.opencl.llb.impl.CLProcAddressTable" + version;
            if (AddressTableTest.class.getResource("/" + name.replace('.', '/') + ".class") != null) {
                tables.add(Class.forName(name).asSubclass(ProcAddressTable.class));
            }
        }
        assertFalse(tables.isEmpty());
        return tables;
    }

    /** Stock JOCL's table has a field for each function. */
    private static Set<String> stockFunctions(Class<?> table) throws IOException, ClassNotFoundException {
        URL[] jars = {new File(System.getProperty("stockJar")).toURI().toURL(),
            ProcAddressTable.class.getProtectionDomain().getCodeSource().getLocation()};
        Set<String> names = new TreeSet<>();
        try (URLClassLoader stock = new URLClassLoader(jars, null)) {
            for (Field field : stock.loadClass(table.getName()).getDeclaredFields()) {
                names.add(field.getName().replace("_addressof_", ""));
            }
        }
        return names;
    }

    @Test
    @Tag(OnDevice.ANY_DRIVER)
    void eachCoreFunctionOfStocksTableHasAnAddress() throws IOException, ReflectiveOperationException {
        for (Class<? extends ProcAddressTable> type : tables()) {
            ProcAddressTable table = type.getConstructor().newInstance();
            for (String name : stockFunctions(type)) {
                assertEquals(table.getAddressFor(name) != 0, table.isFunctionAvailable(name), name);
                assertTrue(table.isFunctionAvailable(name) || name.endsWith("KHR") || name.endsWith("EXT"), name);
            }
            assertNotEquals(table.getAddressFor("clRetainMemObject"), table.getAddressFor("clReleaseMemObject"));
            assertThrows(IllegalArgumentException.class, () -> table.getAddressFor("clMadeUp"));
            assertFalse(table.isFunctionAvailable("clMadeUp"));
        }
    }

    @Test
    @Tag(OnDevice.SYSTEM_DRIVER)
    void aTableCanBeFilledFromTheSystemsLibrary() throws IOException, ReflectiveOperationException {
        Constructor<CLDynamicLibraryBundleInfo> info = CLDynamicLibraryBundleInfo.class.getDeclaredConstructor();
        info.setAccessible(true);
        CLPlatform.initialize();
        DynamicLibraryBundle library = new DynamicLibraryBundle(info.newInstance());
        assertTrue(library.isLibComplete());
        for (Class<? extends ProcAddressTable> type : tables()) {
            ProcAddressTable table = type.getConstructor().newInstance();
            table.reset(library);
            assertNotEquals(0, table.getAddressFor("clFinish"));
            assertEquals(library.dynamicLookupFunction("clFinish"), table.getAddressFor("clFinish"));

            Set<String> asked = new HashSet<>();
            FunctionAddressResolver resolver = (name, lookup) -> asked.add(name) ? 0 : 8;
            table = type.getConstructor(FunctionAddressResolver.class).newInstance(resolver);
            table.reset(library);
            assertEquals(stockFunctions(type), asked);
            table.initEntry("clFlush", library);
            assertEquals(8, table.getAddressFor("clFlush"));
            assertFalse(table.isFunctionAvailable("clFinish"));
        }
    }
}

package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_VARARGS;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Whatever was compiled against stock JOCL links against our jar. This reads class files, since reflection would need
 * JOGL, which some of them name.
 */
class StockMembersTest {
    private static final ClassLoader OURS = StockMembersTest.class.getClassLoader();
    private static final int VISIBLE = ACC_PUBLIC | ACC_PROTECTED;
    private static final int COMPARED = VISIBLE | ACC_STATIC | ACC_FINAL | ACC_ABSTRACT | ACC_INTERFACE | ACC_VARARGS;

    @Test
    void everyPublicOrProtectedClassAndMemberIsKept() throws IOException {
        File jar = new File(System.getProperty("stockJar"));
        List<String> differences = new ArrayList<>();
        int classes = 0;
        try (JarFile entries = new JarFile(jar); URLClassLoader stock = new StockFirst(jar)) {
            for (JarEntry entry : Collections.list(entries.entries())) {
                String name = entry.getName().replaceAll("\\.class$", "");
                ClassNode type = read(stock, name);
                if (type != null && (type.access & VISIBLE) != 0) {
                    classes++;
                    Map<String, String> ours = surface(OURS, name);
                    surface(stock, name).forEach((part, expected) -> {
                        // Implementing what stock leaves abstract takes nothing away.
                        if (!expected.equals(ours.get(part))
                                && !expected.replace(" abstract", "").equals(ours.get(part))) {
                            differences.add(name + ": " + part + " is " + ours.get(part) + ", not " + expected);
                        }
                    });
                }
            }
        }
        assertEquals("", String.join("\n", differences));
        assertTrue(classes > 100, classes + " classes");
    }

    /** The class, its supertypes and its members, inherited ones too, each with what its users depend on. */
    private static Map<String, String> surface(ClassLoader loader, String name) throws IOException {
        Map<String, String> surface = new TreeMap<>();
        ClassNode type = read(loader, name);
        if (type != null) {
            surface.put("the class", describe(type.access, type.signature));
            collect(loader, type, type, surface);
        }
        return surface;
    }

    /** Superclasses come before interfaces, as in the JVM's own search. */
    private static void collect(ClassLoader loader, ClassNode heir, ClassNode type, Map<String, String> surface)
            throws IOException {
        for (FieldNode field : type.fields) {
            if ((field.access & VISIBLE) != 0) {
                surface.putIfAbsent(field.name + " " + field.desc,
                        describe(field.access, field.signature, field.value));
            }
        }
        for (MethodNode method : type.methods) {
            if ((method.access & VISIBLE) != 0 && (type == heir || !method.name.equals("<init>"))) {
                // A final class's methods are final whether they say so or not.
                int access = method.access | heir.access & ACC_FINAL;
                method.exceptions.removeIf(StockMembersTest::isUnchecked);
                surface.putIfAbsent(method.name + method.desc, describe(access, method.signature, method.exceptions));
            }
        }
        List<String> parents = new ArrayList<>(type.interfaces);
        if (type.superName != null && !type.superName.equals("java/lang/Object")) {
            parents.add(0, type.superName);
        }
        for (String name : parents) {
            surface.put(name, "a supertype");
            // The JDK's classes are the same on both sides, and may be too new for ASM.
            ClassNode parent = name.startsWith("java/") ? null : read(loader, name);
            if (parent != null) {
                collect(loader, heir, parent, surface);
            }
        }
    }

    private static boolean isUnchecked(String exception) {
        try {
            return RuntimeException.class.isAssignableFrom(Class.forName(exception.replace('/', '.'), false, OURS));
        } catch (ClassNotFoundException ofJogl) {
            return false;
        }
    }

    private static String describe(int access, Object... details) {
        return Modifier.toString(access & COMPARED) + " " + Arrays.toString(details);
    }

    private static ClassNode read(ClassLoader loader, String name) throws IOException {
        try (InputStream in = loader.getResourceAsStream(name + ".class")) {
            if (in == null) {
                return null;
            }
            ClassNode type = new ClassNode();
            new ClassReader(in).accept(type, ClassReader.SKIP_CODE);
            return type;
        }
    }

    /** Stock JOCL's class files, and this class path's for GlueGen. */
    private static final class StockFirst extends URLClassLoader {
        StockFirst(File jar) throws IOException {
            super(new URL[] {jar.toURI().toURL()}, OURS);
        }

        @Override
        public URL getResource(String name) {
            URL stock = findResource(name);
            return stock != null ? stock : super.getResource(name);
        }
    }
}

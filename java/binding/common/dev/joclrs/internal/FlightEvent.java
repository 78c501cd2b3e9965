package dev.joclrs.internal;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A type of Java Flight Recorder event. Some Java 8 runtimes have no recorder, so it is reached by reflection, and
 * only once someone else has started it, which is slow.
 */
final class FlightEvent {
    static final FlightEvent BUILD = new FlightEvent("Build", "kernels", String.class, "options", String.class);
    static final FlightEvent COMPILE = new FlightEvent("Compile", "kernel", String.class, "tuning", boolean.class);
    static final FlightEvent LAUNCH = new FlightEvent("Launch", "kernel", String.class, "workItems", long.class);

    /** Null where there is no recorder, or where it has failed. */
    private static volatile Method isInitialized = findRecorder();

    private final String name;
    private final List<String> fields;
    private final List<Class<?>> types;
    private volatile Factory factory;

    private FlightEvent(String name, String first, Class<?> firstType, String second, Class<?> secondType) {
        this.name = name;
        this.fields = Arrays.asList(first, second, "status");
        this.types = Arrays.<Class<?>>asList(firstType, secondType, int.class);
    }

    /** A running event, or null if none is being recorded. */
    Object begin() {
        Method recorder = isInitialized;
        try {
            return recorder != null && (Boolean) recorder.invoke(null) ? factory().begin() : null;
        } catch (ReflectiveOperationException cause) {
            giveUp(cause);
            return null;
        }
    }

    /** Moves an event's start to now. */
    void restart(Object event) {
        call(factory.begin, event);
    }

    /** Ends an event that is committed later. */
    void end(Object event) {
        call(factory.end, event);
    }

    /** Writes an event, with the values of its fields in order. It ends now, unless it has ended before. */
    void commit(Object event, Object... values) {
        try {
            for (int i = 0; i < values.length; i++) {
                factory.set.invoke(event, i, values[i]);
            }
            factory.commit.invoke(event);
        } catch (ReflectiveOperationException cause) {
            giveUp(cause);
        }
    }

    private static void call(Method method, Object event) {
        try {
            method.invoke(event);
        } catch (ReflectiveOperationException cause) {
            giveUp(cause);
        }
    }

    private synchronized Factory factory() throws ReflectiveOperationException {
        if (factory == null) {
            factory = new Factory();
        }
        return factory;
    }

    private static void giveUp(Throwable cause) {
        isInitialized = null;
        Log.warn("no more Flight Recorder events", cause);
    }

    private static Method findRecorder() {
        try {
            return jfr("FlightRecorder").getMethod("isInitialized");
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }

    private static Class<?> jfr(String name) throws ClassNotFoundException {
        return Class.forName("jdk.jfr.".concat(name));
    }

    /** A {@code jdk.jfr.EventFactory}, and the methods of its events. */
    private final class Factory {
        private final Method newEvent = jfr("EventFactory").getMethod("newEvent");
        private final Method isEnabled = jfr("Event").getMethod("isEnabled");
        private final Method begin = jfr("Event").getMethod("begin");
        private final Method end = jfr("Event").getMethod("end");
        private final Method set = jfr("Event").getMethod("set", int.class, Object.class);
        private final Method commit = jfr("Event").getMethod("commit");
        private final Object events;

        Factory() throws ReflectiveOperationException {
            List<Object> descriptors = new ArrayList<>();
            for (int i = 0; i < fields.size(); i++) {
                descriptors.add(jfr("ValueDescriptor").getConstructor(Class.class, String.class)
                        .newInstance(types.get(i), fields.get(i)));
            }
            List<Object> annotations = Arrays.asList(annotation("Name", "dev.joclrs." + name),
                    annotation("Label", "OpenCL " + name), annotation("Category", new String[] {"OpenCL"}));
            events = jfr("EventFactory").getMethod("create", List.class, List.class)
                    .invoke(null, annotations, descriptors);
        }

        Object begin() throws ReflectiveOperationException {
            Object event = newEvent.invoke(events);
            if (!(Boolean) isEnabled.invoke(event)) {
                return null;
            }
            begin.invoke(event);
            return event;
        }

        private Object annotation(String type, Object value) throws ReflectiveOperationException {
            return jfr("AnnotationElement").getConstructor(Class.class, Object.class)
                    .newInstance(jfr(type).asSubclass(Annotation.class), value);
        }
    }
}

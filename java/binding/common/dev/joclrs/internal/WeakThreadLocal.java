package dev.joclrs.internal;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;

/**
 * The build puts this under JOCL's scratch buffer for each thread. Held strongly, that buffer would keep its class, and
 * so JOCL's class loader and our library, for as long as the thread lives.
 *
 * @param <T> a value that can be made anew at any time
 */
public class WeakThreadLocal<T> extends ThreadLocal<T> {
    private final ThreadLocal<Reference<T>> references = new ThreadLocal<>();

    @Override
    public final T get() {
        Reference<T> reference = references.get();
        T value = reference == null ? null : reference.get();
        if (value == null) {
            value = initialValue();
            references.set(new WeakReference<>(value));
        }
        return value;
    }
}

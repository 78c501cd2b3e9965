/**
 * The implementation of JOCL's low-level binding. Nothing here is for applications, and all of it may change.
 *
 * <p>{@code Binding} inherits OpenCL's functions from a chain of classes, one for each module of native methods.
 * They read what is cheap to read in Java, and leave the checks to the native side. A native method that has a
 * result returns it or a negative error code, which {@code Results} takes apart.
 */
package dev.joclrs.internal;

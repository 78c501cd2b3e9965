package dev.joclrs.internal;

/**
 * The binding that our own code calls, in place of {@code this}. A subclass's overrides then see each of the
 * application's calls once and nothing else, as with stock JOCL.
 */
final class Plain extends Binding {
    static final Plain CL = new Plain();

    private Plain() {
    }
}

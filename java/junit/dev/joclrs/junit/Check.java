package dev.joclrs.junit;

/** What {@link JoclExtension} and {@link JoclRule} can check. */
public enum Check {
    /** The faults of {@code strict} mode, such as an access out of bounds. The next two include them. */
    BOUNDS,
    /** Data races, within a kernel and between commands. */
    RACES,
    /** Uses of values that nothing has set. */
    UNINITIALISED,
    /** OpenCL objects that the test makes and does not release. */
    LEAKS
}

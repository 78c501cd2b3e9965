package jogamp.nativetag.common.linux.aarch64;

/** GlueGen looks for its native library in the jar that has this class. */
final class TAG {
    private TAG() {
    }
}

package app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MinimumTest {
    @Test
    void runsOnTheBuiltInDevice() {
        try (Minimum minimum = new Minimum()) {
            assertEquals("jocl-rs", minimum.platform());
            assertEquals(Long.MIN_VALUE, minimum.of(3, Long.MIN_VALUE, -1));
        }
    }
}

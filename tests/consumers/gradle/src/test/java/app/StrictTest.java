package app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.joclrs.junit.JoclExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(JoclExtension.class)
class StrictTest {
    @Test
    void staysInBoundsAndLeaksNothing() {
        try (Minimum minimum = new Minimum()) {
            assertEquals(2, minimum.of(5, 2, 9));
        }
    }
}

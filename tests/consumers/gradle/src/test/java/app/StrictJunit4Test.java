package app;

import static org.junit.Assert.assertEquals;

import dev.joclrs.junit.JoclRule;
import org.junit.Rule;
import org.junit.Test;

public class StrictJunit4Test {
    @Rule
    public final JoclRule jocl = new JoclRule();

    @Test
    public void runsInStrictMode() {
        assertEquals("strict", System.getProperty("joclrs.safety"));
        try (Minimum minimum = new Minimum()) {
            assertEquals(-7, minimum.of(0, -7));
        }
    }
}

package dev.joclrs.test;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import com.jogamp.opencl.CLPlatform;
import dev.joclrs.junit.JoclRule;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.Scanner;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** The licences' texts in the finished jars. They are the same in every release. */
class NoticesTest {
    private static void assertCarries(Class<?> ofJar, String file, String... parts)
            throws IOException, URISyntaxException {
        try (ZipFile jar = new ZipFile(new File(ofJar.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
            ZipEntry entry = jar.getEntry("META-INF/licenses/" + file);
            assertNotNull(entry, file);
            ChildJvm.assertContains(new Scanner(jar.getInputStream(entry), "UTF-8").useDelimiter("\\A").next(), parts);
        }
    }

    @Test
    void eachJarCarriesOurLicences() throws IOException, URISyntaxException {
        for (Class<?> ofJar : new Class<?>[] {CLPlatform.class, JoclRule.class}) {
            assertCarries(ofJar, "LICENSE-MIT", "Permission is hereby granted");
            assertCarries(ofJar, "LICENSE-APACHE", "Version 2.0");
        }
    }

    @Test
    void theLibrarysJarCreditsTheAuthorsWithinLlvm() throws IOException, URISyntaxException {
        assertCarries(CLPlatform.class, "llvm-third-party.txt", "Yann Collet", "1991-2015 Unicode", "Henry Spencer",
                "Todd C. Miller", "Sven Verdoolaege", "Fromberger", "Sun Microsystems");
    }
}

package dev.joclrs.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Chooses what {@link JoclExtension} or {@link JoclRule} checks, in place of the settings. A method's choice wins over
 * its class's.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface JoclChecks {
    /**
     * The checks to make.
     *
     * @return all of them; none if it is empty
     */
    Check[] value();
}

package dev.joclrs.bench;

import java.util.Locale;

/** Numbers as the report prints them, in any locale. */
final class Text {
    private Text() { }

    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    static String number(double value) {
        return format(value >= 100 ? "%.0f" : value >= 10 ? "%.1f" : "%.2f", value);
    }

    static String ratio(double value) {
        return Double.isFinite(value) ? number(value) + "×" : "none";
    }
}

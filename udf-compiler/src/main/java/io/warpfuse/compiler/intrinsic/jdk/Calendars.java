package io.warpfuse.compiler.intrinsic.jdk;

import static io.warpfuse.compiler.library.Original.Use.GET;
import static io.warpfuse.compiler.library.Original.Use.PUT;
import static io.warpfuse.compiler.library.Original.Use.REMEMBER;

import io.warpfuse.compiler.intrinsic.Machine;
import io.warpfuse.compiler.library.Guards;
import io.warpfuse.compiler.library.Original;
import io.warpfuse.compiler.library.Replaces;
import io.warpfuse.compiler.reason.RowReason;
import java.text.DateFormat;
import java.text.SimpleDateFormat;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * A new {@code Calendar} or {@code SimpleDateFormat} reads the clock, and nearly always overwrites what it read. Here
 * they hold a mark instead, and a row bails out if it looks before overwriting it.
 */
final class Calendars {
    private static final String CALENDAR = "java/util/Calendar.";
    private static final String CREATE =
            CALENDAR + "createCalendar(Ljava/util/TimeZone;Ljava/util/Locale;)Ljava/util/Calendar;";
    private static final String CENTURY = "java/text/SimpleDateFormat.defaultCenturyStart";
    private static final long NOW = Long.MIN_VALUE + 1;
    private static final TimeZone ANY_ZONE = TimeZone.getTimeZone("UTC");

    private Calendars() {}

    @Original(use = REMEMBER, member = CREATE)
    private static native Calendar sample(TimeZone zone, Locale locale);

    @Original(use = GET, member = CALENDAR + "time")
    private static native long timeOf(Calendar calendar);

    @Original(use = PUT, member = CALENDAR + "time")
    private static native void setTime(Calendar calendar, long time);

    @Original(use = GET, member = CALENDAR + "isTimeSet")
    private static native boolean isTimeSet(Calendar calendar);

    @Original(use = GET, member = "java/text/DateFormat.calendar")
    private static native Calendar calendarOf(DateFormat format);

    @Original(use = GET, member = CENTURY)
    private static native @Nullable Date centuryOf(SimpleDateFormat format);

    @Replaces(CREATE)
    static Calendar create(TimeZone zone, Locale locale) {
        Calendar calendar = (Calendar) sample(ANY_ZONE, locale).clone();
        Machine.bailIf(zone == null || calendar.getClass() != GregorianCalendar.class, RowReason.UNUSUAL_CALENDAR);
        calendar.setTimeZone(zone);
        setTime(calendar, NOW);
        return calendar;
    }

    @Guards(
            value = {
                CALENDAR + "time",
                CALENDAR + "isTimeSet",
                CALENDAR + "areFieldsSet",
                CALENDAR + "areAllFieldsSet",
                CALENDAR + "fields",
                CALENDAR + "isSet",
                CALENDAR + "stamp"
            },
            except = {CALENDAR + "setTimeInMillis(J)V", CALENDAR + "clear()V"})
    static void requireTime(Calendar calendar) {
        Machine.bailIf(
                Machine.isLocal(calendar) && timeOf(calendar) == NOW && isTimeSet(calendar),
                RowReason.CURRENT_TIME,
                "Calendar");
    }

    /** The original leaves the format's calendar 80 years before now, so that must be unknown too. */
    @Replaces("java/text/SimpleDateFormat.initializeDefaultCentury()V")
    static void skipCentury(SimpleDateFormat format) {
        Machine.bailIf(
                timeOf(calendarOf(format)) != NOW || centuryOf(format) != null,
                RowReason.CURRENT_TIME,
                "SimpleDateFormat");
    }

    /** A name such as CST means the zone that the format parsed last, and a built-in function's kernel has a format of its own. */
    @Replaces("java/text/SimpleDateFormat.subParseZoneString(Ljava/lang/String;ILjava/text/CalendarBuilder;)I")
    static int parseZoneName(SimpleDateFormat format, String text, int start, Object fields) {
        Machine.bailIf(true, RowReason.ZONE_NAME);
        return start;
    }

    @Guards({CENTURY, CENTURY + "Year"})
    static void requireCentury(SimpleDateFormat format) {
        Machine.bailIf(centuryOf(format) == null, RowReason.TWO_DIGIT_YEAR);
    }
}

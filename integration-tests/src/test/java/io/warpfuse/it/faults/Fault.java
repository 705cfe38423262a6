package io.warpfuse.it.faults;

import java.nio.file.Path;
import java.util.function.Consumer;

/** The cases of {@link FaultsTest}, and the process that runs them. {@code -Dfaults=REGEX} chooses some. */
enum Fault {
    /** First, since later cases leave a context behind. */
    FULL_GPU_BEFORE_OUR_CONTEXT,
    MISSING_AND_OLD_LIBRARIES,
    ONE_FAILURE_AT_EACH_CALL,
    NO_MEMORY_FROM_EACH_CALL_ON,
    RUIN_AT_EACH_CALL,
    EACH_STICKY_ERROR,
    CONTEXT_OF_ANOTHER_LIBRARY,
    EACH_CAP,
    STACKS_UNDER_THE_CAP,
    STACKS_GIVEN_BACK,
    IN_THE_BACKGROUND,
    FULL_GPU_AFTER_OUR_CONTEXT,
    CONTEXT_RUINED_BY_ANOTHER_LIBRARY,
    BAD_CACHE_ENTRIES,
    CACHE_THAT_OTHERS_CAN_WRITE,
    FULL_DISK,
    READ_ONLY_DISK,
    KILL_WHILE_INTERPRETING,
    KILL_WHILE_COMPILING,
    KILL_AMONG_ROWS_OF_THE_JVM,
    KILL_IN_A_KERNEL;

    public static void main(String[] arguments) throws Exception {
        try (Rig rig = new Rig(Path.of(arguments[0]))) {
            for (Fault fault : values()) {
                if (fault.isChosen()) {
                    fault.report(rig);
                }
            }
        }
    }

    boolean isChosen() {
        return name().matches(System.getProperty("faults", ".*"));
    }

    String passed() {
        return this + " passed";
    }

    private void report(Rig rig) throws Exception {
        try {
            run(rig);
            System.out.println(passed());
        } catch (AssertionError | RuntimeException e) {
            System.out.println(this + " failed");
            e.printStackTrace(System.out);
        } finally {
            rig.cuda.mend();
        }
    }

    private void run(Rig rig) throws Exception {
        switch (this) {
            case MISSING_AND_OLD_LIBRARIES -> DriverFaults.missingAndOldLibraries(rig);
            case ONE_FAILURE_AT_EACH_CALL -> DriverFaults.oneFailureAtEachCall(rig);
            case NO_MEMORY_FROM_EACH_CALL_ON -> DriverFaults.noMemoryFromEachCallOn(rig);
            case RUIN_AT_EACH_CALL -> DriverFaults.ruinAtEachCall(rig);
            case EACH_STICKY_ERROR -> DriverFaults.eachStickyError(rig);
            case CONTEXT_OF_ANOTHER_LIBRARY -> DriverFaults.anotherLibrarysContextStaysCurrent(rig);
            case STACKS_UNDER_THE_CAP -> DriverFaults.stacksCountAgainstTheCap(rig);
            case STACKS_GIVEN_BACK -> DriverFaults.stacksGrowAndGoBackToWhatOpenKernelsNeed(rig);
            case EACH_CAP -> DriverFaults.eachCap(rig);
            case IN_THE_BACKGROUND -> BackgroundFaults.run(rig);
            case FULL_GPU_BEFORE_OUR_CONTEXT -> DriverFaults.rehearse(rig, GpuFaults::fullBeforeOurContext);
            case FULL_GPU_AFTER_OUR_CONTEXT -> DriverFaults.rehearse(rig, GpuFaults::fullAfterOurContext);
            case CONTEXT_RUINED_BY_ANOTHER_LIBRARY -> DriverFaults.rehearse(rig, GpuFaults::ruinedContext);
            case BAD_CACHE_ENTRIES -> DiskFaults.badEntriesAreBuiltAgain(rig);
            case CACHE_THAT_OTHERS_CAN_WRITE -> DiskFaults.aFolderThatOthersCanWriteIsRefused(rig);
            case FULL_DISK -> DiskFaults.fullDisk(rig);
            case READ_ONLY_DISK -> DiskFaults.readOnlyDisk(rig);
            case KILL_WHILE_INTERPRETING -> kill(rig, Kills::whileInterpreting);
            case KILL_WHILE_COMPILING -> kill(rig, Kills::whileCompiling);
            case KILL_AMONG_ROWS_OF_THE_JVM -> kill(rig, Kills::amongRowsThatGoToTheJvm);
            case KILL_IN_A_KERNEL -> kill(rig, Kills::inAKernel);
        }
    }

    private static void kill(Rig rig, Consumer<Kills> when) throws Exception {
        try (Kills kills = new Kills(rig)) {
            when.accept(kills);
        }
    }
}

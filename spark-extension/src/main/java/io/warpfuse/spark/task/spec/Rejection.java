package io.warpfuse.spark.task.spec;

import java.io.Serializable;

/**
 * Says that the filter above a node rejects a row, and does nothing else with it that could show, if one call's result is null or this value.
 *
 * @param call its index in the node
 * @param otherUserCode whether any other call of the stage is a user's
 */
public record Rejection(int call, boolean value, boolean userCode, boolean otherUserCode) implements Serializable {}

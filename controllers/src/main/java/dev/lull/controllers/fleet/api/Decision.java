package dev.lull.controllers.fleet.api;

/**
 * Why the scheduler picked or refused a member.
 *
 * @param reason one CamelCase word for programs
 * @param message a sentence for people
 */
public record Decision(String clusterName, boolean picked, String reason, String message) {}

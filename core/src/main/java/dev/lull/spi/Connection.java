package dev.lull.spi;

/** The services of one cluster. They end when the scope in their settings closes. */
public record Connection(
    Informers informers,
    WorkQueues queues,
    StatusPatcher status,
    Discovery discovery,
    ObjectWriter writer) {}

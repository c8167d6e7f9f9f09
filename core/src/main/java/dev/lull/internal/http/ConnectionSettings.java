package dev.lull.internal.http;

import dev.lull.internal.thread.Scope;
import dev.lull.spi.Timings;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;

/**
 * What the manager gives to one cluster's services.
 *
 * @param cluster its name in keys and metrics
 * @param scope owns every thread, timer and request
 * @param writeGate throws if no write may start now; run just before each one is sent
 */
public record ConnectionSettings(
    String cluster,
    Scope scope,
    Timings timings,
    InstantSource clock,
    MeterRegistry meters,
    double requestsPerSecond,
    Runnable writeGate) {}

package com.google.inject;

/** A stand-in, since the testkit does not depend on Guice. */
public interface Injector {}

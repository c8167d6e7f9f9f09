/** A controller in a Quarkus application. */
@NullMarked
package com.example.quarkus;

import org.jspecify.annotations.NullMarked;

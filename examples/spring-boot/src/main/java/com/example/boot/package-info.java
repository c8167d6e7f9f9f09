/** A controller in a Spring Boot application. */
@NullMarked
package com.example.boot;

import org.jspecify.annotations.NullMarked;

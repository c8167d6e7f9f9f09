/** The backend named {@code jdk}: Lull over {@code java.net.http}, from public types alone. */
@NullMarked
package com.example.jdk;

import org.jspecify.annotations.NullMarked;

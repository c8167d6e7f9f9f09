package com.example.boot;

import org.springframework.stereotype.Service;

/** Stands for the application's own services. */
@Service
class Greeter {
  String greet(String name) {
    return "Hello, " + name;
  }
}

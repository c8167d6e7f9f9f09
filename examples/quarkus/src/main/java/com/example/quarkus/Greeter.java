package com.example.quarkus;

import jakarta.enterprise.context.RequestScoped;

/** Stands for the application's own services. */
@RequestScoped
class Greeter {
  String greet(String name) {
    return "Hello, " + name;
  }
}

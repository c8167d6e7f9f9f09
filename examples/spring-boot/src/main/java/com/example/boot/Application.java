package com.example.boot;

import dev.lull.spring.ManagerCustomizer;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** The starter runs every bean that is a controller. */
@SpringBootApplication(proxyBeanMethods = false)
public class Application {
  /** Starts the application. */
  public static void main(String[] arguments) {
    SpringApplication.run(Application.class, arguments);
  }

  @Bean
  ManagerCustomizer tuning() {
    return builder -> builder.workers(3 * Runtime.getRuntime().availableProcessors());
  }
}

version: 2
updates:
  - package-ecosystem: maven
    directory: /
    schedule:
      interval: weekly
    groups:
      minor:
        update-types: [minor, patch]
    ignore:
      # Later releases do not run on Java 17.
      - dependency-name: com.google.errorprone:error_prone_core
      # Later releases do not run on Maven 3.8.
      - dependency-name: org.codehaus.mojo:flatten-maven-plugin
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
    groups:
      actions:
        patterns: ["*"]

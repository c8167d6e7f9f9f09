# CONTRIBUTING.md lists the variables and secrets that this reads.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  publish:
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    env:
      MAVEN_ARGS: --batch-mode --no-transfer-progress -Dquick -Dmaven.test.skip
      IMAGE_REGISTRY: ${{ vars.IMAGE_REGISTRY }}
      MAVEN_REPOSITORY: ${{ vars.MAVEN_REPOSITORY }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          server-id: release
          server-username: MAVEN_USERNAME
          server-password: MAVEN_PASSWORD
      - uses: azure/setup-helm@v4

      - name: Check the tag and the settings
        run: |
          : "${IMAGE_REGISTRY:?Set this repository variable}" "${MAVEN_REPOSITORY:?Set this repository variable}"
          # A test holds the chart's version equal to the project's.
          version=$(sed -n 's/^version: //p' deploy/lull/Chart.yaml)
          if [[ $GITHUB_REF_NAME != "v$version" || $version == *-SNAPSHOT ]]; then
            echo "The tag is $GITHUB_REF_NAME, but the sources are at $version" >&2
            exit 1
          fi
          echo "IMAGE=$IMAGE_REGISTRY/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"

      - name: Push the image
        env:
          REGISTRY_USERNAME: ${{ secrets.REGISTRY_USERNAME || github.actor }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          docker login "$IMAGE_REGISTRY" --username "$REGISTRY_USERNAME" --password-stdin <<<"$REGISTRY_PASSWORD"
          mvn -pl agent -am package jib:build -Dimage="$IMAGE:${GITHUB_REF_NAME#v}" \
            -Djib.from.platforms=linux/amd64,linux/arm64

      - name: Gather the jar, its launcher and the chart
        run: |
          sed -i "s|^  repository: .*|  repository: $IMAGE|" deploy/lull/values.yaml
          helm package deploy/lull --destination target/assets
          cp agent/target/{lull,lull-agent.jar,lull-agent.classlist} target/assets
          cd target/assets
          sha256sum lull* >SHA256SUMS

      - name: Deploy the libraries
        env:
          MAVEN_USERNAME: ${{ secrets.MAVEN_USERNAME || github.actor }}
          MAVEN_PASSWORD: ${{ secrets.MAVEN_PASSWORD || github.token }}
        run: >-
          mvn -Prelease -pl bom,controllers -am deploy -DdeployAtEnd
          -DaltDeploymentRepository="release::$MAVEN_REPOSITORY"

      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes target/assets/*

# A job for .gitlab-ci.yml. Set USHER_ARCHIVE and USHER_SHA256 among the project's variables.
usher:
  image: buildpack-deps:bookworm-curl
  before_script:
    - curl --fail --silent --show-error --location --output /tmp/usher.tar.gz "$USHER_ARCHIVE"
    - echo "$USHER_SHA256  /tmp/usher.tar.gz" | sha256sum --check --quiet --strict
    - tar --extract --strip-components 1 --directory /usr/local --file /tmp/usher.tar.gz
  script:
    - usher check -o junit > usher.xml
  artifacts:
    when: always
    reports:
      junit: usher.xml

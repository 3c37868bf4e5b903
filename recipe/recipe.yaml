# rattler-build build --recipe recipe --channel conda-forge
package:
  name: blindspot
  version: 0.1.0

source:
  path: ..

build:
  string: ${{ device }}_h${{ hash }}_0
  variant:
    # The CUDA variant installs only where there is a driver, and is then the one to take.
    down_prioritize_variant: ${{ 0 if device == "cuda" else 1 }}
  script:
    # The same flags as in a checkout.
    - unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
    - >-
      cmake --preset release "-DCMAKE_INSTALL_PREFIX=$PREFIX" "-DCMAKE_PREFIX_PATH=$PREFIX"
      -DCMAKE_C_COMPILER=x86_64-conda-linux-gnu-gcc -DCMAKE_CXX_COMPILER=x86_64-conda-linux-gnu-g++
    - ninja -C build -j "$CPU_COUNT" blindspot
    - cmake --install build

# The versions are those of environment.yml.
requirements:
  build:
    - gxx ==16.2.0
    - lld
    - cmake >=4.4
    - ninja
    - pkg-config
  host:
    - libtorch ==2.14.1 ${{ device }}*_mkl*
    - libopencv ==5.0.0
    - onnxruntime-cpp ==1.24.2 *cpu
    - cuda-cudart-dev
    - cuda-crt-dev_linux-64
    - llvm-openmp
    - openmpi ==5.0.11
    - cli11 ==2.7.2
    - fmt ==12.1.0
    - inja ==3.5.0
    - simdjson ==4.6.11
    - nlohmann_json ==3.12.0
    - yaml-cpp ==0.8.0
    - pugixml ==1.15
    - libsqlite ==3.54.1
    - cpr ==1.14.2
    - cpp-httplib ==0.43.2
    - openssl ==3.6.5
    - xxhash ==0.8.3
    - tbb-devel ==2023.1.0
    - libhwy ==1.4.0
    - pcre2 ==10.47
    - libutf8proc ==2.11.3
    - gtest ==1.18.0
  run:
    - libgcc >=16
    - libstdcxx >=16
    - libcurl
    - libtorch * ${{ device }}*_mkl*
    - onnxruntime-cpp ==1.24.2 *cpu
  ignore_run_exports:
    from_package:
      - gtest
      - cpp-httplib
      - if: device == "cpu"
        then: cuda-cudart-dev

tests:
  - script:
      - blindspot --version

about:
  license: Apache-2.0
  license_file: LICENSE
  summary: Grows an object-detection dataset where the detector is weakest

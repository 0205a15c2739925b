#pragma once

#include <utility>

namespace kdlab {

/// The folder 2021/ of github.com/ehealthkd/corpora at the commit that kdlab is checked against.
inline constexpr char official_corpus_url[] =
    "https://raw.githubusercontent.com/ehealthkd/corpora/370a87a85d1d24d418a86abbe1f6918383362467/2021";

/// The SHA-256 and the path of each file.
// clang-format off
inline constexpr std::pair<const char*, const char*> official_corpus_files[] = {
    {"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "eval/develop/scenario1-main/input.ann"},
    {"9de743c623482386557188b0d8e2209c9a887bd26f2f47941f9bfc178bdc3442", "eval/develop/scenario1-main/input.txt"},
    {"a56daa52d3924588ad44f1bf2d1fdbf6a7a66a07289c4e42c2ab6be376405c3c", "eval/develop/scenario1-main/output.ann"},
    {"9de743c623482386557188b0d8e2209c9a887bd26f2f47941f9bfc178bdc3442", "eval/develop/scenario1-main/output.txt"},
    {"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "eval/develop/scenario2-taskA/input.ann"},
    {"9de743c623482386557188b0d8e2209c9a887bd26f2f47941f9bfc178bdc3442", "eval/develop/scenario2-taskA/input.txt"},
    {"04f2fefe818ac4a1c5e3f22fab3aad962ca1ed6f63ab78b775e15be26b49a293", "eval/develop/scenario2-taskA/output.ann"},
    {"9de743c623482386557188b0d8e2209c9a887bd26f2f47941f9bfc178bdc3442", "eval/develop/scenario2-taskA/output.txt"},
    {"04f2fefe818ac4a1c5e3f22fab3aad962ca1ed6f63ab78b775e15be26b49a293", "eval/develop/scenario3-taskB/input.ann"},
    {"9de743c623482386557188b0d8e2209c9a887bd26f2f47941f9bfc178bdc3442", "eval/develop/scenario3-taskB/input.txt"},
    {"a56daa52d3924588ad44f1bf2d1fdbf6a7a66a07289c4e42c2ab6be376405c3c", "eval/develop/scenario3-taskB/output.ann"},
    {"9de743c623482386557188b0d8e2209c9a887bd26f2f47941f9bfc178bdc3442", "eval/develop/scenario3-taskB/output.txt"},
    {"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "eval/testing/scenario1-main/input.ann"},
    {"78d25cfca05d27ff89fd8d08a72d160882a14ff44a8b8550c88a42d3c2069ed3", "eval/testing/scenario1-main/input.txt"},
    {"94dca508340bfa7fdca8a3bb739609aaca38ec2581d1026a1caa6bc0db595d57", "eval/testing/scenario1-main/output.ann"},
    {"78d25cfca05d27ff89fd8d08a72d160882a14ff44a8b8550c88a42d3c2069ed3", "eval/testing/scenario1-main/output.txt"},
    {"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "eval/testing/scenario2-taskA/input.ann"},
    {"4962fd985961ac7010cf7ac74da5d7473a8b0b95eaee58d350d8cc1cb2a032d3", "eval/testing/scenario2-taskA/input.txt"},
    {"e9e8270042251d70301c6ee0dbed547d3449eb5a006a572db4dad147f522bcb8", "eval/testing/scenario2-taskA/output.ann"},
    {"4962fd985961ac7010cf7ac74da5d7473a8b0b95eaee58d350d8cc1cb2a032d3", "eval/testing/scenario2-taskA/output.txt"},
    {"ffe5a535e28c68bc0131b6aab899d931ec0cfa7f5ac09df4b940e8020c3dfc05", "eval/testing/scenario3-taskB/input.ann"},
    {"3be05ab617ffddf418e24275f05c75146dc801ccb1b48c2c8bfdfcfcfe8fa4d1", "eval/testing/scenario3-taskB/input.txt"},
    {"a1f4bd887321a0203a0f0a1218ae6ff822bb215e7a787efac1a0387675b6b47f", "eval/testing/scenario3-taskB/output.ann"},
    {"3be05ab617ffddf418e24275f05c75146dc801ccb1b48c2c8bfdfcfcfe8fa4d1", "eval/testing/scenario3-taskB/output.txt"},
    {"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "eval/training/scenario1-main/input.ann"},
    {"33898f281995cdf043fdda179251b9cc4e4d37be9b5cb29a616fcb65d4ba6c0f", "eval/training/scenario1-main/input.txt"},
    {"c11bec0858296e1384498f385d6770a238576d038f718a52ad755c354b8a225f", "eval/training/scenario1-main/output.ann"},
    {"33898f281995cdf043fdda179251b9cc4e4d37be9b5cb29a616fcb65d4ba6c0f", "eval/training/scenario1-main/output.txt"},
    {"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "eval/training/scenario2-taskA/input.ann"},
    {"27446d0fcfec5b8ccd805b960cb2f4544eccf99eb1f44b05e922820ea1481559", "eval/training/scenario2-taskA/input.txt"},
    {"9ba1f655ddcdb030559d9a0d1f318db31712cee3d95859d925c6dddba1a57e96", "eval/training/scenario2-taskA/output.ann"},
    {"27446d0fcfec5b8ccd805b960cb2f4544eccf99eb1f44b05e922820ea1481559", "eval/training/scenario2-taskA/output.txt"},
    {"aca8b65843ab3a686c19368e00a48cd6dde7f13270b703e918e180fde13ede33", "eval/training/scenario3-taskB/input.ann"},
    {"a3eb81457db1833ac27febc56b3e737a3ebc54569166883f0e422089bb4623ed", "eval/training/scenario3-taskB/input.txt"},
    {"73df1d3ee45b0dad6a9cd193d7083b6fe41f3888c5a52795f21c61d0deaecc31", "eval/training/scenario3-taskB/output.ann"},
    {"a3eb81457db1833ac27febc56b3e737a3ebc54569166883f0e422089bb4623ed", "eval/training/scenario3-taskB/output.txt"},
    {"5a08ca20a64261115f373f0e3166966dcc43cf140e0401c558358c354c98eb00", "ref/develop/cord.50.ann"},
    {"95d46b514750f48b7bf1663312dee0a4fd99e0cf416bad8e71b9a767f8ad47c7", "ref/develop/cord.50.txt"},
    {"94162265a0d617f0b34748f3a7e9bb1590575ae4ddb5a2a38242d40dd9e826e6", "ref/develop/medline.25.ann"},
    {"ae99db4333a9ad6495cd8cad9cb62fbd7d11fd0822c8d29f2199a4acf3683634", "ref/develop/medline.25.txt"},
    {"081196b7452a80a27a5990b02a8467d72ff828296cbaff5b4ef09278cd028d13", "ref/develop/wikinews.25.ann"},
    {"b4cd109cd390cc30a68a6bc9619932af74044a3b3266ca671da6d83dc0a2e74d", "ref/develop/wikinews.25.txt"},
    {"affa405504bc385a7668024186f06c5fbbdd6730ec489e42cbd6bc6b7e4b5eef", "ref/testing/cord.150.ann"},
    {"fda7d72965800a962ace97d9f1906783ce3bf1c46c649147677cd70459ad6ed7", "ref/testing/cord.150.txt"},
    {"e05428d6062ce6e0961f0c0b2e0b5fac05a4c2dc9baf1ccf8fc7efa505be6e69", "ref/testing/medline.75.ann"},
    {"feecea73484a22e828d3ac2e874334e835aaffa33e3c13cdead5a42e556b91b9", "ref/testing/medline.75.txt"},
    {"b4f1e759d8158bde25ae22a5347bcdfbf3a628fb47515be4abdee71d65070396", "ref/testing/wikinews.75.ann"},
    {"e6414f3d3151c6d4e9de3fdd93dfeb8d21047f9af13784873b2624c05aa23450", "ref/testing/wikinews.75.txt"},
    {"0499906e2a3323cbb5ffd76b627abd8cb5f406886d63789fece3b7bab92fff50", "ref/training/medline.1200.es.ann"},
    {"7515f436dd976bbd05b425e721b74e557f48229c895f21bda1ba03a81cf7dee4", "ref/training/medline.1200.es.txt"},
    {"4d92b9b78d6c71db65e147751ec8cec4a74f16f39aea478f6f3b451e40c188ba", "ref/training/wikinews.300.es.ann"},
    {"ff2b81f30353adb23dd6a268f2f06c7e863f1f62eac0e5563a1b4fc8e1303664", "ref/training/wikinews.300.es.txt"},
};
// clang-format on

}  // namespace kdlab

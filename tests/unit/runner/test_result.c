#include "runner/core/result.h"
#include "tests/unit/server/testing.h"

#define GPU                                                                                       \
    "'device':{'kind':'gpu','name':'Card','driver':'580.1','limits':{'gb_per_s':3151,'gflop_per_" \
    "s':65450}},"
#define EMULATOR "'device':{'kind':'cpu','name':'emulator','model':'h100-1','fallback':'No GPU.'},"
#define VERSIONS "'toolkit':'13.0.88','problem_version':'58f0518aebe6',"
#define ESTIMATE                                                                                  \
    "{'device':'Card','sizes':{'N':25000000},'us':83.33,'median_error':0.13,'gb_per_s':2400,'"    \
    "limit_us':66.67,'share_of_limit':0.8,'bound':'memory','limits':{'gb_per_s':3000,'gflop_per_" \
    "s':60000}}"

/* Single quotes stand for double ones. */
static void assert_comes_back(const char *literal)
{
    AUTO_FREE char *stored = string_replace(literal, "'", "\"");
    AUTO_RESULT struct result *result = NULL;
    struct error err;

    assert_true(result_parse(stored, &result, &err));
    assert_made(result_print(result), stored);
}

static void a_gpus_result_comes_back_as_it_was(void **state)
{
    (void)state;
    assert_comes_back(
        "{'problem':'relu','verdict':'accepted','message':'Passed in µs.'," GPU VERSIONS
        "'cases':[{'name':'tail','verdict':'accepted','sizes':{},'run_ms':0},"
        "{'name':'hidden case 1','verdict':'accepted','hidden':true}],'left_out':[],"
        "'diagnostics':[{'kind':'race','severity':'warning','line':4,'message':'A race.',"
        "'other_line':3,'device':'emulator'},"
        "{'kind':'reuse','severity':'hint','message':'Reuse it.','saves_us':0}],"
        "'compiler_output':'','stdout':'a\\nb',"
        "'timings':[{'sizes':{'N':5,'floor':'-inf'},'median_us':82.46,'p20_us':82.24,"
        "'p80_us':82.62,'rounds':50,'gb_per_s':2425,'gflop_per_s':303.2,'limit_us':63.48,"
        "'share_of_limit':0.7697,'bound':'compute','noisy':false,'throttled':true}],"
        "'modelled':[],'estimate':null,"
        "'launches':[{'kernel':'relu','count':1,'grid':[97657,1,1],'block':[256,1,1],"
        "'registers':10,'shared_bytes':0,'occupancy':1,'occupancy_limit':'threads','bound':null,"
        "'us':50,'share':0.6}],'stages':{'compile_ms':1394.6,'wait_ms':0},"
        "'score':{'value':82.46,'unit':'us'},'emulator':{'verdict':'time_limit','message':'Slow.'},"
        "'sass':{'architecture':'sm_90','functions':[{'name':'relu','lines':"
        "[{'line':0,'sass':['NOP','EXIT']}]}],'message':'Cut.'}}");
}

static void the_emulators_result_comes_back_as_it_was(void **state)
{
    (void)state;
    assert_comes_back(
        "{'problem':'relu','verdict':'accepted','message':''," EMULATOR VERSIONS
        "'cases':[],'left_out':[{'N':500000}],'diagnostics':[],'compiler_output':'','stdout':'',"
        "'timings':[],'modelled':[{'sizes':{'N':4},'cycles':9,'limit_cycles':0,'estimate':" ESTIMATE
        "}],'estimate':" ESTIMATE ",'launches':[],'stages':{'larger_ms':1,'model_ms':2},"
        "'profile':{'sizes':{'N':4},'lines':[{'line':1,'instructions':5000000000,"
        "'sectors_requested':0,'sectors_needed':2,'bank_conflicts':3}]},"
        "'ptx':[{'name':'relu','lines':[{'line':2,'ptx':['ret;']}]}],'sass_available':false,"
        "'check':{'passed':false,'findings':[{'kind':'zeros','severity':'ok','message':'No.'}]}}");
}

static void each_pattern_of_a_wrong_answer_comes_back_as_it_was(void **state)
{
    static const char *const patterns[] = {
        "'transposed'",
        "'shifted','by':-1,'unit':'row'",
        "'reversed'",
        "'offset','offset':-1",
        "'factor','factor':0",
        "'first_only','extent':[256]",
        "'last_only','extent':[16,16]",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        AUTO_FREE char *literal = xformat(
            "{'verdict':'wrong_answer','cases':[{'name':'edge','verdict':'wrong_answer',"
            "'sizes':{'M':33},'run_ms':0.4,'ranked':true,'mismatch':{'buffer':'C','wrong':31,"
            "'total':1056,'unwritten':0,'first':[{'index':[32,0],'expected':0,'actual':'nan',"
            "'unwritten':false}],'map':{'shape':[2,3],'cell':[1,1],'rows':['..X','UU.']},"
            "'pattern':{'kind':%s}}}]}",
            patterns[i]);

        assert_comes_back(literal);
    }
}

static void an_older_result_gains_no_members(void **state)
{
    (void)state;
    assert_comes_back("{'problem':'relu','verdict':'compile_error','message':'No.',"
                      "'device':{'kind':'cpu','name':'emulator'},'toolkit':null,'cases':[],"
                      "'modelled':[{'sizes':{'N':4},'cycles':9}],'ptx':[]}");
}

static void a_result_needs_a_verdict_and_a_sound_score(void **state)
{
    static const char *const refused[] = {
        "null",
        "{}",
        "{'verdict':'splendid'}",
        "{'verdict':'accepted','score':{'unit':'us'}}",
        "{'verdict':'accepted','score':{'value':'inf','unit':'us'}}",
        "{'verdict':'accepted','score':{'value':1,'unit':'ms'}}",
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        AUTO_JSON cJSON *json = json_literal(refused[i]);
        struct result *result;
        struct error err;

        assert_false(result_from_json(json, &result, &err));
    }
}

static void members_of_the_wrong_type_are_read_as_empty(void **state)
{
    AUTO_JSON cJSON *json = json_literal("{'verdict':'accepted','message':3,'cases':{'a':1},"
                                         "'device':[],'diagnostics':[7,{'line':-1}],'ptx':'x'}");
    AUTO_RESULT struct result *result = NULL;
    struct error err;

    (void)state;
    assert_true(result_from_json(json, &result, &err));
    assert_string_equal(result->message, "");
    assert_string_equal(result->device.name, "");
    assert_int_equal(result->case_count, 0);
    assert_string_equal(result->diagnostics[0].kind, "");
    assert_int_equal(result->diagnostics[1].line, 0);
    assert_null(result->ptx);
}

static void sizes_are_read_as_people_type_them(void **state)
{
    struct sizes sizes;
    struct error err;

    (void)state;
    assert_true(sizes_parse(" M = 3,N=1,024; gain -1_0.5 ", &sizes, &err));

    AUTO_JSON cJSON *json = sizes_to_json(&sizes);
    assert_made(json_print(json), "{\"M\":3,\"N\":1024,\"gain\":-10.5}");
    assert_false(sizes_parse("N = 1, N = 2", &sizes, &err));
    assert_false(sizes_parse("N = many", &sizes, &err));
    assert_false(sizes_parse("1000", &sizes, &err));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpus_result_comes_back_as_it_was),
        cmocka_unit_test(the_emulators_result_comes_back_as_it_was),
        cmocka_unit_test(each_pattern_of_a_wrong_answer_comes_back_as_it_was),
        cmocka_unit_test(an_older_result_gains_no_members),
        cmocka_unit_test(a_result_needs_a_verdict_and_a_sound_score),
        cmocka_unit_test(members_of_the_wrong_type_are_read_as_empty),
        cmocka_unit_test(sizes_are_read_as_people_type_them),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "profile/samples.h"

#include <string.h>

const char SAMPLE_KERNEL[] =
    "{'advice':['frequency is low'],'name':'matmul_demo','soc':'Ascend910B4','op_type':'mix',"
    "'duration':300.5,'block_dim':'2','mix_block_dim':'4','device_id':'3','pid':'77',"
    "'cur_freq':'1500','rated_freq':'1650','mix_block_detail':{'size':[3,4],"
    "'head_name':['Block ID','Cube0 Duration (μs)','Vector0 Duration (μs)','Vector1 Duration "
    "(μs)'],"
    "'row':[{'value':['0','250.5','130','NA']},{'value':['1','260.5','140','248']}]}}";

static const char PIPE_USE[] =
    "{'subblock_detail':["
    "{'block_id':'0','block_type':'cube0','name':'Cube All Active','unit':3,'value':10.0},"
    "{'block_id':'0','block_type':'vector0','name':'Vector All Active','unit':3,'value':70},"
    "{'block_id':'1','block_type':'cube0','name':'Cube All Active','unit':3,'value':30.0}]}";

static const char PIPE_COUNTS[] =
    "{'subblock_detail':["
    "{'block_id':'0','block_type':'cube0','name':'Cube Data Size','unit':2,'value':'2048'},"
    "{'block_id':'1','block_type':'cube0','name':'Cube Data Size','unit':2,'value':'NA'}]}";

static const char PATHS[] =
    "{'core_memory_map':["
    "{'core_no':'0','advice':['usage is low'],'Cube':{'cycle':10,'total_cycles':100,'ratio':10},"
    "'L2cache':{'hit':'90','miss':'10','total_request':'100','hit_ratio':'90'},'memory_unit':["
    "{'memory_path':0,'request':'100','bandwidth':'19.5','peak_ratio':'NA','display':1},"
    "{'memory_path':12,'request':'50','bandwidth':'4','peak_ratio':'20','display':1},"
    "{'memory_path':23,'request':'0','bandwidth':'0','peak_ratio':'0','display':0},"
    "{'memory_path':99,'request':'1','bandwidth':'1','peak_ratio':'','display':1}]},"
    "{'core_no':'1','advice':['usage is low'],'memory_unit':["
    "{'memory_path':0,'request':'300','bandwidth':'20.5','peak_ratio':'N/A','display':1},"
    "{'memory_path':12,'request':'70','bandwidth':'8','peak_ratio':'40','display':1}]}]}";

static const char TABLES[] =
    "{'table_per_block':[{'block_id':'0','table_detail':["
    "{'table_name':'Cache','header_name':['','hit','miss','total','hit rate(%)'],'row':["
    "{'name':'L2 Cache Read','value':['60','10','70','85.7']},"
    "{'name':'L2 Cache Total','value':['90','10','100','90']}]},"
    "{'table_name':'Pipe Cube','header_name':['','active rate(%)'],'row':["
    "{'name':'MTE2','value':['71.5']}]}]},"
    "{'block_id':'1','table_detail':["
    "{'table_name':'Cache','header_name':['','hit','miss','total','hit rate(%)'],'row':["
    "{'name':'L2 Cache Read','value':['NA','NA','NA','NA']},"
    "{'name':'L2 Cache Total','value':['70','30','100','70']}]}]}]}";

static const char OCCUPANCY[] =
    "{'advice':'\\t1) core1 took longer.\\n\\t2) usage is low\\n','soc':'Ascend910B4','op_detail':["
    "{'core_id':0,'core_detail':["
    "{'subcore_type':'vector','subcore_id':'0','cycles':'100','throughput':'2048'},"
    "{'subcore_type':'vector','subcore_id':'1','cycles':'200','throughput':'2048'},"
    "{'subcore_type':'cube','subcore_id':'0','cycles':'1000','throughput':'4096'}]},"
    "{'core_id':1,'core_detail':["
    "{'subcore_type':'vector','subcore_id':'0','cycles':'NA','throughput':'2048'},"
    "{'subcore_type':'vector','subcore_id':'1','cycles':'400','throughput':'2048'},"
    "{'subcore_type':'cube','subcore_id':'0','cycles':'1000','throughput':'4096'}]}]}";

static const char ROOFLINE[] =
    "{'advice':'latency bound:memory caused','multiple_rooflines':["
    "{'title':'Pipe Line Cube','rooflines':[{'bw_name':'MTE1','bw':4,'computility_name':'Cube_FP',"
    "'computility':100,'point':[25.2,10],'ratio':'NA'}]},"
    "{'title':'HBM/L2','rooflines':["
    "{'bw_name':'HBM','bw':0.5,'computility_name':'Cube_FP','computility':100,'point':[80,10],"
    "'ratio':'0.25'},"
    "{'bw_name':'L2','bw':4,'computility_name':'Cube_FP','computility':100,'point':[400,10],"
    "'ratio':'0.1'}]}]}";

const char SAMPLE_TRACE[] =
    "{'displayTimeUnit':'ns','profilingType':'op','traceEvents':["
    "{'ph':'X','pid':'core0.veccore0','tid':'VECTOR','name':'VADD','ts':16,'dur':2,"
    "'args':{'pc_addr':'0x100c','code':'/src/k.py:3\\n/src/main.py:9','detail':'dtype:f16'}},"
    "{'ph':'E','pid':'core0.veccore0','tid':'VECTOR','name':'WAIT_FLAG','ts':16,'id':'7'},"
    "{'ph':'X','pid':'core0.veccore0','tid':'SCALAR','name':'MOV','ts':10,'dur':0},"
    "{'ph':'X','pid':'core0.veccore0','tid':'MTE2','name':'LOAD_B','ts':12,'dur':4},"
    "{'ph':'X','pid':'core0.veccore0','tid':'MTE2','name':'LOAD_A','ts':10,'dur':3},"
    "{'ph':'B','pid':'core0.veccore0','tid':'VECTOR','name':'WAIT_FLAG','ts':11,'id':'7'},"
    "{'ph':'s','pid':'core0.veccore0','tid':'MTE2','name':'flow','ts':16,'id':'7'},"
    "{'ph':'X','pid':'core10.cubecore0','tid':'CUBE','name':'MMAD','ts':12,'dur':1},"
    "{'ph':'X','pid':'core2.cubecore0','tid':'CUBE','name':'MMAD','ts':18,'dur':2},"
    "{'ph':'C','pid':'MTE','tid':0,'name':'GM_TO_UB','ts':10,'args':{'MB/s':100}},"
    "{'ph':'C','pid':'MTE','tid':0,'name':'GM_TO_UB','ts':11,'args':{'MB/s':300}}]}";

static const char SOURCE_LINES[] = "{'Cores':['a','b'],'Files':[{'Source':'/src/k.py','Lines':["
                                   "{'Line':1,'Cycles':[10,15],'Instructions Executed':[1,1]},"
                                   "{'Line':3,'Cycles':[-1,75],'Instructions Executed':[0,3]},"
                                   "{'Line':9,'Cycles':[0,0],'Instructions Executed':[0,0]}]}]}";

static const char INSTRUCTIONS[] =
    "{'Cores':['a','b'],'Instructions':["
    "{'Address':'0x1000','Source':'MOV X0','Pipe':'SCALAR','Cycles':[10,10],"
    "'Instructions Executed':[1,1],'AscendC Inner Code':'/src/k.py:1'},"
    "{'Address':'0x100c','Source':'VADD','Pipe':'VECTOR','Cycles':[0,80],'GPR Count':[4,6],"
    "'Process Bytes':[-1,-1],'UB Conflict':[9,9],'Instructions Executed':[0,3],"
    "'AscendC Inner Code':'/src/k.py:3'}],"
    "'Instructions Dtype':{'Instructions':{'Cycles':1,'GPR Count':1,'UB Conflict':0}}}";

const char SAMPLE_ONCHIP[] =
    "{'Header':{'KernelName':'softmax'},'Record':["
    "{'scope':'ub','status':'success','error_info':'','memory_info_array':["
    "{'buffer':'%late','extent':16384,'offset':[0],'life_time_in_ir':[9,12],'is_tmpbuf':true},"
    "{'buffer':'%in','extent':32768,'offset':[0,4096],'life_time_in_ir':[2,9],"
    "'source_location':'k.py:3'},"
    "{'buffer':'%out','extent':8192,'offset':[16384],'life_time_in_ir':[5,9]}]},"
    "{'scope':'l1','status':'fail','error_info':'l1 overflow:\\nneeds 2048 bytes',"
    "'memory_info_array':[{'buffer':'%a','extent':8192,'offset':[],'life_time_in_ir':[1,4]},"
    "{'buffer':'%b','extent':8192,'offset':[],'life_time_in_ir':[2,3]}]}]}";

void sample_add_json(struct buffer *file, const char *json)
{
    for (; *json; json++)
        buffer_add(file, *json == '\'' ? "\"" : json, 1);
}

void sample_add_block_header(struct buffer *file, uint8_t type, uint64_t length, uint8_t padding)
{
    uint8_t header[12] = {[8] = type, padding, type == 4 ? 0 : 'Z', 'Z'};
    for (unsigned i = 0; i < sizeof length; i++)
        header[i] = (uint8_t)(length >> (8 * i));
    buffer_add(file, header, sizeof header);
}

static uint8_t padding_of(const char *content)
{
    return (uint8_t)((4 - strlen(content) % 4) % 4);
}

void sample_add_block(struct buffer *file, uint8_t type, const char *json)
{
    sample_add_block_header(file, type, strlen(json) + padding_of(json), padding_of(json));
    sample_add_json(file, json);
    buffer_add(file, "\0\0", padding_of(json));
}

void sample_add_source(struct buffer *file, const char *path, const char *text)
{
    char padded_path[4096] = {0};
    strncpy(padded_path, path, sizeof padded_path - 1);
    sample_add_block_header(file, 1, strlen(text) + padding_of(text), padding_of(text));
    buffer_add(file, padded_path, sizeof padded_path);
    buffer_add_text(file, text);
    buffer_add(file, "\0\0", padding_of(text));
}

void sample_add_board(struct buffer *file)
{
    sample_add_block(file, 5, SAMPLE_KERNEL);
    sample_add_block(file, 6, PIPE_USE);
    sample_add_block(file, 7, PIPE_COUNTS);
    sample_add_block(file, 8, PATHS);
    sample_add_block(file, 9, TABLES);
    sample_add_block(file, 12, OCCUPANCY);
    sample_add_block(file, 13, ROOFLINE);
}

void sample_add_simulator(struct buffer *file)
{
    sample_add_block(file, 2, SAMPLE_TRACE);
    sample_add_block(file, 3, SOURCE_LINES);
    sample_add_source(file, "/src/k.py",
                      "x = load()\r\n{\"advice\": [\"from the source\"], \"name\": \"fake\"}\n"
                      "\tadd(x, y)\x1b");
    sample_add_block(file, 4, INSTRUCTIONS);
    sample_add_block(file, 14,
                     "{'Cacheline Records':["
                     "{'Cacheline Id':0,'Hit':{'Value':[3,0.75]},'Miss':{'Value':[1,0.25]}},"
                     "{'Cacheline Id':1,'Hit':{'Value':[0,0]},'Miss':{'Value':[0,0]}}]}");
    sample_add_block(file, 15, "{'top_stall_reason_table':{'Branch':10,'Scoreboard':30}}");
}

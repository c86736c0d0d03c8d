<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>workbench</name>
    <message>
        <source> (dashed)</source>
        <translation>（虚线）</translation>
    </message>
    <message>
        <source> or </source>
        <translation> 或 </translation>
    </message>
    <message>
        <source> … (the rest is not shown)</source>
        <translation> …（其余部分未显示）</translation>
    </message>
    <message>
        <source>%d %b %Y</source>
        <translation>%Y-%m-%d</translation>
    </message>
    <message>
        <source>&apos;{address}&apos; is not a cluster&apos;s address. Write ray://host:10001, or host:6379 or auto on a machine that is one of its nodes.</source>
        <translation>“{address}”不是集群地址。请写成 ray://host:10001；若本机是集群节点，也可写 host:6379 或 auto。</translation>
    </message>
    <message>
        <source>&apos;{metric}&apos; is not a known metric. {advice} For one of your own, choose a goal.</source>
        <translation>“{metric}”不是已知指标。{advice} 若是自定义指标，请选择优化方向。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; is not on this machine yet. Pick it under Tokenizer, to download it.</source>
        <translation>“{model}”还不在这台机器上。请在“分词器”下选择它以下载。</translation>
    </message>
    <message>
        <source>&apos;{name}&apos; has started, so it has no place in the line.</source>
        <translation>“{name}”已经开始，不再排队。</translation>
    </message>
    <message>
        <source>(empty)</source>
        <translation>（空）</translation>
    </message>
    <message>
        <source>+1 when all tests pass, -0.3 for a failed test, -0.6 for a runtime error and -1 for a compile error. Turned off, it is 1 or 0.</source>
        <translation>全部测试通过得 +1，测试失败得 -0.3，运行时错误得 -0.6，编译错误得 -1。关闭后只有 1 或 0。</translation>
    </message>
    <message>
        <source>+1 when all tests pass, -0.3 for a failed test, -0.6 for a runtime error, -1 for a compile error.</source>
        <translation>全部测试通过得 +1，测试失败得 -0.3，运行时错误得 -0.6，编译错误得 -1。</translation>
    </message>
    <message>
        <source>, best</source>
        <translation>，最佳</translation>
    </message>
    <message>
        <source>, median</source>
        <translation>，中位数</translation>
    </message>
    <message>
        <source>, return {score}</source>
        <translation>，回报 {score}</translation>
    </message>
    <message>
        <source>, {count:,} pairs without a prompt</source>
        <translation>，{count:,} 对没有提示</translation>
    </message>
    <message>
        <source>-1 + format, plus the answer&apos;s score once a turn is well formed.</source>
        <translation>-1 + 格式分；有一轮格式正确后，再加答案分。</translation>
    </message>
    <message>
        <source>0 always takes the likeliest token. Training samples at 1.</source>
        <translation>0 表示总取最可能的词元。训练时以 1 采样。</translation>
    </message>
    <message>
        <source>0 takes the likeliest token. Left empty, it is 0 for one response per row, and 1 for more.</source>
        <translation>0 表示取最可能的词元。留空时，每行一条回复为 0，多条为 1。</translation>
    </message>
    <message>
        <source>0 trusts the value head, and 1 trusts the sampled return.</source>
        <translation>0 表示信任价值头，1 表示信任采样得到的回报。</translation>
    </message>
    <message>
        <source>0.5 for each well-formed turn, up to 1.</source>
        <translation>每个格式正确的轮次得 0.5，最多 1。</translation>
    </message>
    <message>
        <source>1 GPU</source>
        <translation>1 个 GPU</translation>
    </message>
    <message>
        <source>1 core</source>
        <translation>1 个核心</translation>
    </message>
    <message>
        <source>1 for the right final number, the partial reward for a wrong one, and 0 for none.</source>
        <translation>最终数字正确得 1，错误得部分奖励，没有数字得 0。</translation>
    </message>
    <message>
        <source>1 min</source>
        <translation>1 分钟</translation>
    </message>
    <message>
        <source>1 number</source>
        <translation>1 个数</translation>
    </message>
    <message>
        <source>1 run</source>
        <translation>1 次运行</translation>
    </message>
    <message>
        <source>1 seed</source>
        <translation>1 个种子</translation>
    </message>
    <message>
        <source>1 switch</source>
        <translation>1 个开关</translation>
    </message>
    <message>
        <source>1 trial</source>
        <translation>1 次试验</translation>
    </message>
    <message>
        <source>10 s</source>
        <translation>10 秒</translation>
    </message>
    <message>
        <source>15 min</source>
        <translation>15 分钟</translation>
    </message>
    <message>
        <source>15 s</source>
        <translation>15 秒</translation>
    </message>
    <message>
        <source>2 min</source>
        <translation>2 分钟</translation>
    </message>
    <message>
        <source>20 s</source>
        <translation>20 秒</translation>
    </message>
    <message>
        <source>25 s</source>
        <translation>25 秒</translation>
    </message>
    <message>
        <source>3 min</source>
        <translation>3 分钟</translation>
    </message>
    <message>
        <source>30 s</source>
        <translation>30 秒</translation>
    </message>
    <message>
        <source>40 s</source>
        <translation>40 秒</translation>
    </message>
    <message>
        <source>5 min</source>
        <translation>5 分钟</translation>
    </message>
    <message>
        <source>5 s</source>
        <translation>5 秒</translation>
    </message>
    <message>
        <source>7 min</source>
        <translation>7 分钟</translation>
    </message>
    <message>
        <source>80 s</source>
        <translation>80 秒</translation>
    </message>
    <message>
        <source>90 s</source>
        <translation>90 秒</translation>
    </message>
    <message>
        <source>95% interval</source>
        <translation>95% 区间</translation>
    </message>
    <message>
        <source>A CNN needs an observation with rows and columns. Choose auto or mlp, or remove a wrapper that flattens it.</source>
        <translation>CNN 需要有行和列的观测。请选择 auto 或 mlp，或去掉把观测展平的包装器。</translation>
    </message>
    <message>
        <source>A CNN reads the pictures, with settings like those that the Zoo has for Atari.</source>
        <translation>由 CNN 读取画面，设置与 Zoo 的 Atari 设置相近。</translation>
    </message>
    <message>
        <source>A CNN reads the pictures. They fill memory quickly, so fewer are kept.</source>
        <translation>由 CNN 读取画面。画面很快就会占满内存，所以保留得较少。</translation>
    </message>
    <message>
        <source>A CNN reads {part} as an image of {height} × {width} with {planes} channels. algorithm.network changes that.</source>
        <translation>CNN 把{part}当作 {height} × {width}、{planes} 个通道的图像读取。可用 algorithm.network 更改。</translation>
    </message>
    <message>
        <source>A Discrete observation can go up to {limit:,}. Split it into a Tuple.</source>
        <translation>Discrete 观测最大为 {limit:,}。请把它拆成 Tuple。</translation>
    </message>
    <message>
        <source>A Monte Carlo target adds up every reward that followed, so it is unbiased and noisy. A TD target takes one reward and trusts the critic for the rest, so it is steady and only as right as the critic. Look at Value loss, on a log scale: TD&apos;s is many times smaller. Then look at Value: TD&apos;s lags far behind, because each update carries news of a reward back by only one step. A small loss does not mean a true value.</source>
        <translation>蒙特卡洛目标把之后的所有奖励相加，因此无偏但噪声大。TD 目标只取一步奖励，其余交给价值网络，因此平稳，但准确程度取决于价值网络。先用对数坐标看“价值损失”：TD 的小许多倍。再看“价值”：TD 的远远落后，因为每次更新只能把奖励的消息向前传一步。损失小并不代表价值准确。</translation>
    </message>
    <message>
        <source>A Q-network learns from a replay buffer.</source>
        <translation>Q 网络从回放缓冲区中学习。</translation>
    </message>
    <message>
        <source>A always wins</source>
        <translation>A 总是获胜</translation>
    </message>
    <message>
        <source>A baseline against none</source>
        <translation>有基线与无基线</translation>
    </message>
    <message>
        <source>A cheap trick beats honest answers</source>
        <translation>取巧的回复胜过诚实的回答</translation>
    </message>
    <message>
        <source>A checkpoint&apos;s weights depend on this, so a fork cannot change it. Start a new run instead.</source>
        <translation>检查点的权重取决于此项，分叉时不能更改。请另起一次新的运行。</translation>
    </message>
    <message>
        <source>A date or a time cannot be a setting&apos;s value. Put it in quotes.</source>
        <translation>日期或时间不能作为设置的值。请加上引号。</translation>
    </message>
    <message>
        <source>A demonstration. It was given to the policy, and is not trained on.</source>
        <translation>示范内容。它是提供给策略的，不参与训练。</translation>
    </message>
    <message>
        <source>A deterministic actor climbs a critic that learns from a replay buffer. The target is the lower of two critics at a slightly noisy action, which curbs overestimation. The actor is updated less often than the critics, so that it climbs values that have settled.</source>
        <translation>确定性的策略网络沿着价值网络上升，价值网络从回放缓冲区学习。目标取两个价值网络在略加噪声的动作上的较低值，以抑制高估。策略网络的更新少于价值网络，因此它依据的是已经稳定的价值。</translation>
    </message>
    <message>
        <source>A deterministic actor learns from a replay buffer, after a long warm-up of random steps.</source>
        <translation>经过长时间的随机预热后，确定性的策略网络从回放缓冲区学习。</translation>
    </message>
    <message>
        <source>A discriminator learns to tell the expert&apos;s steps from the policy&apos;s. PPO rewards the policy for each step that passes as the expert&apos;s. The environment&apos;s own reward is shown, but never trained on.</source>
        <translation>判别器学习区分专家的步骤和策略的步骤。每当策略的一步被当成专家的，PPO 就给予奖励。环境本身的奖励只作显示，从不用于训练。</translation>
    </message>
    <message>
        <source>A double pendulum pumps itself over the line.</source>
        <translation>双摆不断蓄力，把自己荡过横线。</translation>
    </message>
    <message>
        <source>A file on this machine cannot be used: {cause}. Check it, and the free disk space.</source>
        <translation>本机上有文件无法使用：{cause}。请检查该文件和磁盘剩余空间。</translation>
    </message>
    <message>
        <source>A file on {host} cannot be used: {cause}. Make room there, or add the host again with another folder.</source>
        <translation>{host} 上有文件无法使用：{cause}。请在那里腾出空间，或重新添加主机并指定另一个文件夹。</translation>
    </message>
    <message>
        <source>A file, a folder, a hub id or a starter set.</source>
        <translation>文件、文件夹、Hub ID 或入门数据集。</translation>
    </message>
    <message>
        <source>A file, a folder, a starter set or a hub id</source>
        <translation>文件、文件夹、入门数据集或 Hub ID</translation>
    </message>
    <message>
        <source>A file, a hub id or a starter set. Plain &apos;starter&apos; is the starter set that suits the algorithm.</source>
        <translation>文件、Hub ID 或入门数据集。只写“starter”则使用适合该算法的入门数据集。</translation>
    </message>
    <message>
        <source>A file…</source>
        <translation>文件…</translation>
    </message>
    <message>
        <source>A folder…</source>
        <translation>文件夹…</translation>
    </message>
    <message>
        <source>A grid trains every combination. A search lets Optuna choose each trial from the results so far, and takes any number within a range that has no count or step.</source>
        <translation>网格会训练每一种组合。搜索则由 Optuna 根据已有结果选择每次试验，并可在未指定个数或步长的范围内任取数值。</translation>
    </message>
    <message>
        <source>A held-out prompt</source>
        <translation>一条留出的提示</translation>
    </message>
    <message>
        <source>A job trains on one node. This one needs {count} GPUs, and no node of the cluster has more than {most}. Lower the number of processes, or use `accelerate launch` to train across machines.</source>
        <translation>一个任务只在一个节点上训练。这个任务需要 {count} 个 GPU，而集群中任何节点最多只有 {most} 个。请减少进程数，或用 `accelerate launch` 跨机器训练。</translation>
    </message>
    <message>
        <source>A lander learns to hover, then to touch down.</source>
        <translation>着陆器先学会悬停，再学会降落。</translation>
    </message>
    <message>
        <source>A language model grades the response by your rubric, and the grade is scaled to between 0 and 1. A server&apos;s key is read from the environment. A call that fails gives no score.</source>
        <translation>由语言模型按你的评分标准给回复评级，评级会缩放到 0 到 1 之间。服务器的密钥从环境变量读取。失败的调用不产生得分。</translation>
    </message>
    <message>
        <source>A log range must begin above 0. Raise its lower end, or leave out log.</source>
        <translation>对数范围必须从大于 0 的数开始。请提高下限，或去掉 log。</translation>
    </message>
    <message>
        <source>A log scale needs values above 0</source>
        <translation>对数坐标需要大于 0 的值</translation>
    </message>
    <message>
        <source>A longer gradient is scaled down to this length.</source>
        <translation>梯度超过此长度时会被缩放到此长度。</translation>
    </message>
    <message>
        <source>A model of this size learns about as well with LoRA, in a fraction of the memory and disk.</source>
        <translation>这种规模的模型用 LoRA 学得差不多一样好，而内存和磁盘只需一小部分。</translation>
    </message>
    <message>
        <source>A network takes the place of Q-learning&apos;s table. It learns from random minibatches of a replay buffer, so that neighbouring steps do not dominate. Its targets come from an older copy of itself, which holds them still while it catches up.</source>
        <translation>用网络取代 Q-learning 的表格。它从回放缓冲区随机抽取小批量来学习，避免相邻步骤占据主导。学习目标来自它自己的旧副本，使目标在追赶期间保持不动。</translation>
    </message>
    <message>
        <source>A number in the environment&apos;s info: its last value in an episode, averaged over recent episodes.</source>
        <translation>环境 info 中的一个数：取其在回合中的最后一个值，再对最近的回合求平均。</translation>
    </message>
    <message>
        <source>A number in the environment&apos;s info: its last value in an episode, averaged over the evaluation.</source>
        <translation>环境 info 中的一个数：取其在回合中的最后一个值，再对本次评估的回合求平均。</translation>
    </message>
    <message>
        <source>A padded response</source>
        <translation>注水的回复</translation>
    </message>
    <message>
        <source>A policy learns to pass as the expert, with no reward.</source>
        <translation>策略在没有奖励的情况下学习以假乱真地模仿专家。</translation>
    </message>
    <message>
        <source>A program&apos;s start moves earlier when its moving pass rate is above this.</source>
        <translation>当某个程序的滑动通过率高于此值时，它的起点会前移。</translation>
    </message>
    <message>
        <source>A range cannot go beyond 1e15. Use smaller numbers.</source>
        <translation>范围不能超过 1e15。请使用更小的数。</translation>
    </message>
    <message>
        <source>A range must run upwards. Put its lower end first.</source>
        <translation>范围必须从小到大。请把下限写在前面。</translation>
    </message>
    <message>
        <source>A range needs a step above 0, or a count of 2 or more.</source>
        <translation>范围需要大于 0 的步长，或不少于 2 的个数。</translation>
    </message>
    <message>
        <source>A reverse curriculum against none</source>
        <translation>有逆向课程与无课程</translation>
    </message>
    <message>
        <source>A reverse curriculum when rewards are scarce</source>
        <translation>奖励稀缺时的逆向课程</translation>
    </message>
    <message>
        <source>A reward model gives a score, not a distribution, so it has no entropy.</source>
        <translation>奖励模型给出的是分数而非分布，因此没有熵。</translation>
    </message>
    <message>
        <source>A reward model gives one score to a whole text, and none to its tokens.</source>
        <translation>奖励模型给整段文本一个分数，不给各个词元打分。</translation>
    </message>
    <message>
        <source>A reward that is hacked</source>
        <translation>被钻空子的奖励</translation>
    </message>
    <message>
        <source>A row that has a score keeps it. Otherwise its data source picks the scorer: numeric for gsm8k, qa for hotpotqa and the like, code for mbpp, and your function for any other.</source>
        <translation>已有分数的行保留其分数。否则由数据来源决定评分器：gsm8k 用 numeric，hotpotqa 等用 qa，mbpp 用 code，其他来源用你的函数。</translation>
    </message>
    <message>
        <source>A run that is set in epochs counts this before it trains, and stores it. Leave it out.</source>
        <translation>按轮数设置的运行会在训练前算出并保存此值。无需填写。</translation>
    </message>
    <message>
        <source>A run to imitate, or a file that `workbench record` wrote. An expert stage fills this in.</source>
        <translation>要模仿的运行，或由 `workbench record` 写出的文件。专家阶段会自动填写此项。</translation>
    </message>
    <message>
        <source>A sample of {count:,} of the {total:,} rows is scored.</source>
        <translation>对 {total:,} 行中的 {count:,} 行样本评分。</translation>
    </message>
    <message>
        <source>A second dataset to evaluate on. Rows that share its prompts are left out.</source>
        <translation>用于评估的另一个数据集。提示与其重复的行会被排除。</translation>
    </message>
    <message>
        <source>A second opinion that is never trained on.</source>
        <translation>从不用于训练的第二意见。</translation>
    </message>
    <message>
        <source>A seed needs about {memory} of memory and {disk} of disk.</source>
        <translation>每个种子约需 {memory} 内存和 {disk} 磁盘空间。</translation>
    </message>
    <message>
        <source>A share of these rows</source>
        <translation>这些行中的一部分</translation>
    </message>
    <message>
        <source>A slope means that length sways it</source>
        <translation>若有斜率，说明长度会影响它</translation>
    </message>
    <message>
        <source>A small CNN reads the grid, and takes smaller steps than an MLP.</source>
        <translation>由一个小型 CNN 读取网格，步长比 MLP 小。</translation>
    </message>
    <message>
        <source>A small model learns to write functions from flawed drafts, and unit tests in a sandbox then cure its bad habits.</source>
        <translation>小模型先从有缺陷的草稿学写函数，再由沙箱中的单元测试纠正它的坏习惯。</translation>
    </message>
    <message>
        <source>A step goes with neither log nor a count. Leave one of them out.</source>
        <translation>步长不能与 log 或个数同时使用。请去掉其中一个。</translation>
    </message>
    <message>
        <source>A sweep starts its trials as there is room. Move it to the front instead.</source>
        <translation>参数扫描会在有空位时启动试验。请改为把它移到最前。</translation>
    </message>
    <message>
        <source>A sweep varies from 1 to {most} settings. Name them under [sweep.vary], as in algorithm.gamma = [0.9, 0.99].</source>
        <translation>参数扫描可以变动 1 到 {most} 项设置。请在 [sweep.vary] 下列出，例如 algorithm.gamma = [0.9, 0.99]。</translation>
    </message>
    <message>
        <source>A table has no matrix products for a GPU to speed up.</source>
        <translation>表格没有可供 GPU 加速的矩阵乘法。</translation>
    </message>
    <message>
        <source>A table holds the return expected from each action in each state. After every step, one entry moves towards the reward plus the best value of the next state. The agent explores while it learns, yet the table describes the greedy policy.</source>
        <translation>表格保存每个状态下每个动作的期望回报。每走一步，就有一个表项向“奖励加下一状态的最优价值”靠近。智能体边探索边学习，而表格描述的是贪心策略。</translation>
    </message>
    <message>
        <source>A table learns to cross slippery ice, arrow by arrow.</source>
        <translation>一张表格逐个箭头地学会穿过湿滑的冰面。</translation>
    </message>
    <message>
        <source>A table of 500 states learns to fetch and deliver.</source>
        <translation>一张有 500 个状态的表格学会接送乘客。</translation>
    </message>
    <message>
        <source>A template takes any text as true. Write {name} = false, without quotes.</source>
        <translation>模板把任何文本都当作真。请写 {name} = false，不加引号。</translation>
    </message>
    <message>
        <source>A test failed: {message}</source>
        <translation>有测试未通过：{message}</translation>
    </message>
    <message>
        <source>A tie counts as half a win.</source>
        <translation>平局算半场胜利。</translation>
    </message>
    <message>
        <source>A tool&apos;s output. It is read, and not trained on.</source>
        <translation>工具的输出。模型会读取，但不参与训练。</translation>
    </message>
    <message>
        <source>A turn is well formed if it is a &lt;think&gt; and then a &lt;tool_call&gt; or the &lt;answer&gt;. Format is 0.5 for each, up to 1. The score is -1 + format, plus the answer&apos;s score once a turn is well formed.</source>
        <translation>一轮先有 &lt;think&gt;，再有 &lt;tool_call&gt; 或 &lt;answer&gt;，即为格式正确。每轮格式分 0.5，最多 1。得分为 -1 + 格式分；有一轮格式正确后，再加答案分。</translation>
    </message>
    <message>
        <source>A value to reach</source>
        <translation>要达到的值</translation>
    </message>
    <message>
        <source>A won</source>
        <translation>A 获胜</translation>
    </message>
    <message>
        <source>A wrapper of Gymnasium or MiniGrid by its name, or file.py:Class for your own.</source>
        <translation>Gymnasium 或 MiniGrid 包装器的名称；自己的包装器写作 file.py:Class。</translation>
    </message>
    <message>
        <source>A2C</source>
        <translation>A2C</translation>
    </message>
    <message>
        <source>About</source>
        <translation>简介</translation>
    </message>
    <message>
        <source>Accuracy, at least</source>
        <translation>准确率下限</translation>
    </message>
    <message>
        <source>Accuracy, at most</source>
        <translation>准确率上限</translation>
    </message>
    <message>
        <source>Accuracy, with its 95% interval</source>
        <translation>准确率及其 95% 区间</translation>
    </message>
    <message>
        <source>Acrobot with PPO</source>
        <translation>用 PPO 训练 Acrobot</translation>
    </message>
    <message>
        <source>Action bins</source>
        <translation>动作分档数</translation>
    </message>
    <message>
        <source>Activation</source>
        <translation>激活函数</translation>
    </message>
    <message>
        <source>AdamW&apos;s greatest step size.</source>
        <translation>AdamW 的最大步长。</translation>
    </message>
    <message>
        <source>AdamW&apos;s greatest step size. Larger models need less; LoRA needs about ten times more.</source>
        <translation>AdamW 的最大步长。模型越大应越小；LoRA 需要大约十倍。</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>Add a host</source>
        <translation>添加主机</translation>
    </message>
    <message>
        <source>Add a host…</source>
        <translation>添加主机…</translation>
    </message>
    <message>
        <source>Add a model</source>
        <translation>添加模型</translation>
    </message>
    <message>
        <source>Add a part that rewards the usual length of {target:,} characters.</source>
        <translation>添加一个奖励常见长度（{target:,} 个字符）的部分。</translation>
    </message>
    <message>
        <source>Add it on the Queue page, or with `workbench hosts add NAME DESTINATION`.</source>
        <translation>请在“队列”页面添加，或使用 `workbench hosts add NAME DESTINATION`。</translation>
    </message>
    <message>
        <source>Add more values, or type a range such as 1e-4..1e-2 log x5.</source>
        <translation>添加更多值，或输入范围，例如 1e-4..1e-2 log x5。</translation>
    </message>
    <message>
        <source>Add more, with ; between them.</source>
        <translation>可添加更多，用 ; 分隔。</translation>
    </message>
    <message>
        <source>Add rows whose better and worse responses are equally long.</source>
        <translation>请添加好回复与差回复一样长的行。</translation>
    </message>
    <message>
        <source>Add to {label}</source>
        <translation>添加到{label}</translation>
    </message>
    <message>
        <source>Added to the Fisher matrix, to keep its inverse tame.</source>
        <translation>加到 Fisher 矩阵上，使其逆矩阵保持稳定。</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>Advanced</source>
        <translation>高级</translation>
    </message>
    <message>
        <source>Advanced · {changed} changed</source>
        <translation>高级 · 已改 {changed} 项</translation>
    </message>
    <message>
        <source>Advantage</source>
        <translation>优势</translation>
    </message>
    <message>
        <source>After the baseline, give each batch mean 0 and deviation 1.</source>
        <translation>减去基线后，把每批数据调整为均值 0、标准差 1。</translation>
    </message>
    <message>
        <source>After the warm-up, the rate falls to zero or stays as it is.</source>
        <translation>预热结束后，学习率降到零或保持不变。</translation>
    </message>
    <message>
        <source>After {updates}</source>
        <translation>{updates}后</translation>
    </message>
    <message>
        <source>Against steps</source>
        <translation>按步数</translation>
    </message>
    <message>
        <source>Against wall time</source>
        <translation>按实际用时</translation>
    </message>
    <message>
        <source>Against {metric}</source>
        <translation>按{metric}</translation>
    </message>
    <message>
        <source>Agent</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>Agent turns</source>
        <translation>智能体轮次</translation>
    </message>
    <message>
        <source>Agents here take and give numpy arrays.</source>
        <translation>这里的智能体只接收和给出 numpy 数组。</translation>
    </message>
    <message>
        <source>Algorithm</source>
        <translation>算法</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>All files (*)</source>
        <translation>所有文件 (*)</translation>
    </message>
    <message>
        <source>All prompts</source>
        <translation>全部提示</translation>
    </message>
    <message>
        <source>All tests</source>
        <translation>全部测试</translation>
    </message>
    <message>
        <source>All tests pass.</source>
        <translation>全部测试通过。</translation>
    </message>
    <message>
        <source>All the weights are trained, as they fit in memory.</source>
        <translation>内存放得下，所以训练全部权重。</translation>
    </message>
    <message>
        <source>All three reuse each rollout for twenty epochs. Look at KL per update, on a log scale. The plain objective gains for as long as a ratio grows, so its first updates leap more than ten times further than the others&apos;. Its Entropy collapses, it stops exploring, and its Reward stays behind. Clipping removes the gain beyond a ratio of 1 ± ε, and the penalty adapts β to hold the KL near 0.01: both move in small steps and keep learning.</source>
        <translation>三者都把每次采样的数据重复使用二十轮。用对数坐标看“每次更新的 KL”。只要概率比还在增大，朴素目标就一直获益，所以它最初几次更新的跨度是另外两者的十倍以上。它的“熵”崩溃，不再探索，“奖励”也一直落后。裁剪去掉了概率比超出 1 ± ε 后的收益，惩罚则调整 β 使 KL 保持在 0.01 附近：两者都小步前进，并持续学习。</translation>
    </message>
    <message>
        <source>Allow its code to run</source>
        <translation>允许运行其代码</translation>
    </message>
    <message>
        <source>Allow longer episodes, so that exploring can reach a reward.</source>
        <translation>允许更长的回合，让探索能够碰到奖励。</translation>
    </message>
    <message>
        <source>Allow longer responses.</source>
        <translation>允许更长的回复。</translation>
    </message>
    <message>
        <source>Allow longer responses. Most of them end within {tokens:,} tokens.</source>
        <translation>允许更长的回复。大多数回复在 {tokens:,} 个词元内结束。</translation>
    </message>
    <message>
        <source>Allow longer rows. Then {share:.0%} are cut.</source>
        <translation>允许更长的行。这样会有 {share:.0%} 被截断。</translation>
    </message>
    <message>
        <source>Already here: {count:,}.</source>
        <translation>已存在：{count:,}。</translation>
    </message>
    <message>
        <source>An MLP reads {part} as {count:,} separate numbers. If it is a picture or a board, set algorithm.network to cnn.</source>
        <translation>MLP 把{part}当作 {count:,} 个独立的数字读取。如果它是图像或棋盘，请把 algorithm.network 设为 cnn。</translation>
    </message>
    <message>
        <source>An OpenAI-compatible server, such as http://localhost:8000/v1. It is sent prompts and responses.</source>
        <translation>兼容 OpenAI 的服务器，例如 http://localhost:8000/v1。提示和回复会发送给它。</translation>
    </message>
    <message>
        <source>An actor and a critic learn every few steps.</source>
        <translation>策略网络和价值网络每隔几步学习一次。</translation>
    </message>
    <message>
        <source>An actor picks actions and a critic predicts the return from each state. After a few steps, the critic&apos;s prediction stands in for the rest of the episode. One gradient step favours the actions that did better than the critic expected.</source>
        <translation>策略网络选择动作，价值网络预测每个状态的回报。走过几步之后，用价值网络的预测代替回合的剩余部分。一次梯度更新会偏向那些表现好于预期的动作。</translation>
    </message>
    <message>
        <source>An adapter&apos;s output is scaled by alpha over rank.</source>
        <translation>适配器的输出按 alpha 除以秩进行缩放。</translation>
    </message>
    <message>
        <source>An earlier import of it holds more points, and was kept.</source>
        <translation>之前导入的版本含有更多数据点，已予保留。</translation>
    </message>
    <message>
        <source>An earlier reward-model run. Leave it empty if a stage of this experiment trains one.</source>
        <translation>之前的一次奖励模型运行。若本实验有阶段会训练奖励模型，请留空。</translation>
    </message>
    <message>
        <source>An empty response</source>
        <translation>空回复</translation>
    </message>
    <message>
        <source>An episode of {title} had not ended after {steps:,} steps, and may last {limit:,}. The reward curve and each evaluation wait for episodes to end. task.max_episode_steps cuts them sooner.</source>
        <translation>{title} 的一个回合在 {steps:,} 步后仍未结束，最长可达 {limit:,} 步。奖励曲线和每次评估都要等回合结束。可用 task.max_episode_steps 提前截断。</translation>
    </message>
    <message>
        <source>An imported run&apos;s settings are unknown. Check that its task and reward are the same.</source>
        <translation>导入的运行的设置未知。请确认其任务和奖励相同。</translation>
    </message>
    <message>
        <source>An update overflowed, or a reward or an input was not finite.</source>
        <translation>某次更新发生溢出，或某个奖励或输入不是有限值。</translation>
    </message>
    <message>
        <source>Another copy of run {id} has trained on this host since, and would lose its checkpoints. Use that copy, or fork this one.</source>
        <translation>运行 {id} 的另一份副本此后在这台主机上训练过，继续会使它丢失检查点。请使用那份副本，或分叉这一份。</translation>
    </message>
    <message>
        <source>Another module is already called &apos;{name}&apos;. Rename {file}.</source>
        <translation>已有另一个模块叫“{name}”。请重命名 {file}。</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>答案</translation>
    </message>
    <message>
        <source>Answer held-out prompts with the likeliest token at each step, rather than by sampling.</source>
        <translation>回答留出的提示时，每一步取最可能的词元，而不是采样。</translation>
    </message>
    <message>
        <source>Answer {name}</source>
        <translation>回答 {name}</translation>
    </message>
    <message>
        <source>Answers in each update, however many passes and processes share them.</source>
        <translation>每次更新的回答数，不论分几遍、由几个进程分担。</translation>
    </message>
    <message>
        <source>Answers labelled good or bad</source>
        <translation>标有好或差的回答</translation>
    </message>
    <message>
        <source>Answers that a column such as thumbs, vote or is_helpful labels bad are neither imitated nor taken as correct. Off, only a column such as label, with values such as true and false, counts.</source>
        <translation>被 thumbs、vote 或 is_helpful 等列标为差的回答既不会被模仿，也不会被当作正确答案。关闭后，只有取值为 true、false 等的 label 之类的列才算数。</translation>
    </message>
    <message>
        <source>Answers that are labelled bad are left out, and not imitated: {count:,}. KTO would learn from them too.</source>
        <translation>被标为差的回答已略去，不会被模仿：{count:,} 条。KTO 则也能从中学习。</translation>
    </message>
    <message>
        <source>Answers that column &apos;{name}&apos; labels bad are neither imitated nor taken as correct. If it does not judge the answers, set label = &quot;&quot; in task.columns.</source>
        <translation>被列“{name}”标为差的回答既不会被模仿，也不会被当作正确答案。如果该列并非对回答的评价，请在 task.columns 中设置 label = &quot;&quot;。</translation>
    </message>
    <message>
        <source>Answers to a few held-out prompts appear here as it trains.</source>
        <translation>训练期间，对若干留出提示的回答会显示在这里。</translation>
    </message>
    <message>
        <source>Any number in this range</source>
        <translation>此范围内的任意数</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Arithmetic with R3</source>
        <translation>用 R3 学算术</translation>
    </message>
    <message>
        <source>Arithmetic, BM25 search over your documents, or your own function.</source>
        <translation>算术、对你的文档做 BM25 搜索，或你自己的函数。</translation>
    </message>
    <message>
        <source>As a chat turn</source>
        <translation>作为一轮对话</translation>
    </message>
    <message>
        <source>As many bins as keep the table small enough for each state to be seen often.</source>
        <translation>分箱数尽量多，但表格要足够小，使每个状态都能经常遇到。</translation>
    </message>
    <message>
        <source>As the model sees it</source>
        <translation>模型看到的样子</translation>
    </message>
    <message>
        <source>As typed</source>
        <translation>按输入原样</translation>
    </message>
    <message>
        <source>Asking {letter}: {model}</source>
        <translation>正在询问 {letter}：{model}</translation>
    </message>
    <message>
        <source>At temperature 0, all of a row&apos;s responses are the same. Raise it, or take one.</source>
        <translation>温度为 0 时，同一行的所有回复都相同。请调高温度，或只取一条。</translation>
    </message>
    <message>
        <source>At temperature 0, one model always gives one answer. Raise it, or choose another model.</source>
        <translation>温度为 0 时，同一个模型总是给出同一个回答。请提高温度，或另选一个模型。</translation>
    </message>
    <message>
        <source>AtariPreprocessing is for Atari games. For other pictures, use GrayscaleObservation and ResizeObservation.</source>
        <translation>AtariPreprocessing 只适用于 Atari 游戏。其他图像请用 GrayscaleObservation 和 ResizeObservation。</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>B always wins</source>
        <translation>B 总是获胜</translation>
    </message>
    <message>
        <source>B won</source>
        <translation>B 获胜</translation>
    </message>
    <message>
        <source>B&apos;s win rate, with its 95% interval</source>
        <translation>B 的胜率及其 95% 区间</translation>
    </message>
    <message>
        <source>Back to my edits</source>
        <translation>返回我的修改</translation>
    </message>
    <message>
        <source>Back to your experiment</source>
        <translation>返回你的实验</translation>
    </message>
    <message>
        <source>Bad</source>
        <translation>差</translation>
    </message>
    <message>
        <source>Bare problems</source>
        <translation>无提示起点的题目</translation>
    </message>
    <message>
        <source>Base for a reward model</source>
        <translation>奖励模型的基座</translation>
    </message>
    <message>
        <source>Baseline</source>
        <translation>基线</translation>
    </message>
    <message>
        <source>Batch accuracy</source>
        <translation>批准确率</translation>
    </message>
    <message>
        <source>Batch size</source>
        <translation>批大小</translation>
    </message>
    <message>
        <source>Before training</source>
        <translation>训练前</translation>
    </message>
    <message>
        <source>Behaviour</source>
        <translation>行为</translation>
    </message>
    <message>
        <source>Behaviour cloning</source>
        <translation>行为克隆</translation>
    </message>
    <message>
        <source>Being sent to {host}</source>
        <translation>正在发送到 {host}</translation>
    </message>
    <message>
        <source>Below the line, it is too sure of itself</source>
        <translation>在线以下，说明它过于自信</translation>
    </message>
    <message>
        <source>Beside how often the labels do.</source>
        <translation>与标签的相应比例对照。</translation>
    </message>
    <message>
        <source>Best</source>
        <translation>最佳</translation>
    </message>
    <message>
        <source>Best checkpoint</source>
        <translation>最佳检查点</translation>
    </message>
    <message>
        <source>Best is trial {number}, with {settings}. {metric}: {score}.</source>
        <translation>最佳为试验 {number}，设置为 {settings}。{metric}：{score}。</translation>
    </message>
    <message>
        <source>Best response</source>
        <translation>最好的回复</translation>
    </message>
    <message>
        <source>Best so far is trial {number}, with {settings}. {metric}: {score}.</source>
        <translation>目前最佳为试验 {number}，设置为 {settings}。{metric}：{score}。</translation>
    </message>
    <message>
        <source>Best to worst seed</source>
        <translation>种子从最好到最差</translation>
    </message>
    <message>
        <source>Beta</source>
        <translation>Beta</translation>
    </message>
    <message>
        <source>Beta changes by at most about 20% in this many responses. Lower it for a quicker response.</source>
        <translation>在这么多条回复内，Beta 最多变化约 20%。调低可使其反应更快。</translation>
    </message>
    <message>
        <source>Beta times the chosen answers&apos; log-ratio to the reference.</source>
        <translation>Beta 乘以被选回答相对参考模型的对数比。</translation>
    </message>
    <message>
        <source>Beta times the rejected answers&apos; log-ratio to the reference.</source>
        <translation>Beta 乘以被拒回答相对参考模型的对数比。</translation>
    </message>
    <message>
        <source>Beta, the weight of the KL penalty.</source>
        <translation>Beta，即 KL 惩罚的权重。</translation>
    </message>
    <message>
        <source>Beta: the price of straying from the reference. The KL is measured even when this is 0.</source>
        <translation>Beta：偏离参考模型的代价。即使为 0 也会测量 KL。</translation>
    </message>
    <message>
        <source>Bins</source>
        <translation>分档数</translation>
    </message>
    <message>
        <source>Blind A/B</source>
        <translation>盲测 A/B</translation>
    </message>
    <message>
        <source>Both tables learn the shortest path, along the edge of the cliff, and both end with an Evaluation return of -13. They differ in what exploring costs. Epsilon-greedy picks its random action blindly, so it keeps stepping off the cliff, and its Reward stays near -50. Boltzmann picks by value: it tries actions that look almost as good and shuns one that has cost 100. Its Reward is far higher, although its Entropy shows that it acts no less randomly.</source>
        <translation>两张表都学到了沿悬崖边的最短路径，最终的“评估回报”都是 -13。区别在于探索的代价。ε-贪心盲目地选随机动作，所以不断掉下悬崖，“奖励”停在 -50 附近。玻尔兹曼按价值选择：它会尝试看起来差不多好的动作，而避开曾损失 100 的动作。它的“奖励”高得多，尽管“熵”表明它的行动同样随机。</translation>
    </message>
    <message>
        <source>Broken</source>
        <translation>改错</translation>
    </message>
    <message>
        <source>Broken row</source>
        <translation>损坏的行</translation>
    </message>
    <message>
        <source>Broken rows</source>
        <translation>损坏的行</translation>
    </message>
    <message>
        <source>Browse for the {label}</source>
        <translation>浏览并选择{label}</translation>
    </message>
    <message>
        <source>Building {name} failed with {kind}: {error}. Its constructor must take the observation space, or nothing.</source>
        <translation>构建 {name} 时出错，{kind}：{error}。它的构造函数必须接受观测空间，或不接受参数。</translation>
    </message>
    <message>
        <source>Built in</source>
        <translation>内置</translation>
    </message>
    <message>
        <source>By {setting}</source>
        <translation>按 {setting}</translation>
    </message>
    <message>
        <source>CPU</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>CUDA does not start on {card}. Restart the machine. In a container, give it the GPU (--gpus all).</source>
        <translation>CUDA 无法在 {card} 上启动。请重启机器。若在容器中，请为其分配 GPU（--gpus all）。</translation>
    </message>
    <message>
        <source>CUDA_VISIBLE_DEVICES is &apos;{visible}&apos;, which may hide {card}. Unset it, or name a GPU&apos;s number.</source>
        <translation>CUDA_VISIBLE_DEVICES 为“{visible}”，可能隐藏了 {card}。请取消该变量，或填写 GPU 的编号。</translation>
    </message>
    <message>
        <source>Calibration</source>
        <translation>校准</translation>
    </message>
    <message>
        <source>Calibration error</source>
        <translation>校准误差</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Cancel all…</source>
        <translation>全部取消…</translation>
    </message>
    <message>
        <source>Cancel download</source>
        <translation>取消下载</translation>
    </message>
    <message>
        <source>Cancel everything</source>
        <translation>全部取消</translation>
    </message>
    <message>
        <source>Cancel everything in the queue?</source>
        <translation>要取消队列中的全部任务吗？</translation>
    </message>
    <message>
        <source>CartPole by cloning</source>
        <translation>用行为克隆训练 CartPole</translation>
    </message>
    <message>
        <source>CartPole with A2C</source>
        <translation>用 A2C 训练 CartPole</translation>
    </message>
    <message>
        <source>CartPole with DQN</source>
        <translation>用 DQN 训练 CartPole</translation>
    </message>
    <message>
        <source>CartPole with GAIL</source>
        <translation>用 GAIL 训练 CartPole</translation>
    </message>
    <message>
        <source>CartPole with PPO</source>
        <translation>用 PPO 训练 CartPole</translation>
    </message>
    <message>
        <source>CartPole with REINFORCE</source>
        <translation>用 REINFORCE 训练 CartPole</translation>
    </message>
    <message>
        <source>CartPole with TRPO</source>
        <translation>用 TRPO 训练 CartPole</translation>
    </message>
    <message>
        <source>Cause</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Cells of {name} that are not numbers were left out: {counts}.</source>
        <translation>{name} 中不是数字的单元格已排除：{counts}。</translation>
    </message>
    <message>
        <source>Centre</source>
        <translation>中心值</translation>
    </message>
    <message>
        <source>Change how {name} is reached</source>
        <translation>更改连接 {name} 的方式</translation>
    </message>
    <message>
        <source>Change the reward so that an empty response scores lowest.</source>
        <translation>修改奖励，让空回复得分最低。</translation>
    </message>
    <message>
        <source>Change the reward, so that this scores less than an honest answer.</source>
        <translation>请修改奖励，使它的得分低于诚实的回答。</translation>
    </message>
    <message>
        <source>Changed</source>
        <translation>已修改</translation>
    </message>
    <message>
        <source>Changing this would make it another experiment. Fork the run instead of resuming it.</source>
        <translation>更改此项就成了另一个实验。请分叉该运行，而不是恢复它。</translation>
    </message>
    <message>
        <source>Check</source>
        <translation>检查</translation>
    </message>
    <message>
        <source>Check a dataset before you train on it</source>
        <translation>训练之前先检查数据集</translation>
    </message>
    <message>
        <source>Check a machine</source>
        <translation>检查机器</translation>
    </message>
    <message>
        <source>Check again</source>
        <translation>重新检查</translation>
    </message>
    <message>
        <source>Check the address and the server.</source>
        <translation>请检查地址和服务器。</translation>
    </message>
    <message>
        <source>Check the chat template, or teach the task by SFT first.</source>
        <translation>检查对话模板，或先用 SFT 教会这个任务。</translation>
    </message>
    <message>
        <source>Check the columns</source>
        <translation>请检查各列</translation>
    </message>
    <message>
        <source>Check the data</source>
        <translation>检查数据</translation>
    </message>
    <message>
        <source>Check the pairs, and allow longer rows.</source>
        <translation>请检查各对数据，并允许更长的行。</translation>
    </message>
    <message>
        <source>Check the reward on the model&apos;s samples, or teach the task by SFT first.</source>
        <translation>请用模型的样本检查奖励，或先用 SFT 教会它这个任务。</translation>
    </message>
    <message>
        <source>Check this machine…</source>
        <translation>检查本机…</translation>
    </message>
    <message>
        <source>Check url, which usually ends in /v1, and served_model.</source>
        <translation>请检查 url（通常以 /v1 结尾）和 served_model。</translation>
    </message>
    <message>
        <source>Checking</source>
        <translation>正在检查</translation>
    </message>
    <message>
        <source>Checking the environment</source>
        <translation>正在检查环境</translation>
    </message>
    <message>
        <source>Checking the gold answers</source>
        <translation>正在检查标准答案</translation>
    </message>
    <message>
        <source>Checking the settings</source>
        <translation>正在检查设置</translation>
    </message>
    <message>
        <source>Checking this machine&apos;s sandbox…</source>
        <translation>正在检查本机的沙箱…</translation>
    </message>
    <message>
        <source>Checking. It trains a few updates, and takes up to a minute.</source>
        <translation>正在检查。会训练几次更新，最多需要一分钟。</translation>
    </message>
    <message>
        <source>Checking…</source>
        <translation>正在检查…</translation>
    </message>
    <message>
        <source>Checking… {done:.0%}</source>
        <translation>正在检查… {done:.0%}</translation>
    </message>
    <message>
        <source>Checkpoint</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>Checkpoint {name}</source>
        <translation>检查点 {name}</translation>
    </message>
    <message>
        <source>Checkpoints kept</source>
        <translation>保留的检查点数</translation>
    </message>
    <message>
        <source>Checks</source>
        <translation>检查结果</translation>
    </message>
    <message>
        <source>Choose</source>
        <translation>选择</translation>
    </message>
    <message>
        <source>Choose a column</source>
        <translation>选择一列</translation>
    </message>
    <message>
        <source>Choose a dataset: a starter set, a file, a folder or a hub id.</source>
        <translation>请选择数据集：入门数据集、文件、文件夹或 Hub ID。</translation>
    </message>
    <message>
        <source>Choose a file</source>
        <translation>选择文件</translation>
    </message>
    <message>
        <source>Choose a file of pairs</source>
        <translation>选择成对数据文件</translation>
    </message>
    <message>
        <source>Choose a file of prompts</source>
        <translation>选择提示文件</translation>
    </message>
    <message>
        <source>Choose a folder</source>
        <translation>选择文件夹</translation>
    </message>
    <message>
        <source>Choose a held-out file</source>
        <translation>选择留出数据文件</translation>
    </message>
    <message>
        <source>Choose a model</source>
        <translation>选择模型</translation>
    </message>
    <message>
        <source>Choose a model&apos;s folder</source>
        <translation>选择模型文件夹</translation>
    </message>
    <message>
        <source>Choose a reward that gives partial credit, or a stronger model.</source>
        <translation>请选择能给部分分的奖励，或更强的模型。</translation>
    </message>
    <message>
        <source>Choose a sheet</source>
        <translation>选择工作表</translation>
    </message>
    <message>
        <source>Choose a smaller model or a device with more memory: no setting saves enough.</source>
        <translation>请选择更小的模型或内存更大的设备：没有哪项设置能省下足够的内存。</translation>
    </message>
    <message>
        <source>Choose a test file</source>
        <translation>选择测试文件</translation>
    </message>
    <message>
        <source>Choose from {names}, …</source>
        <translation>可选：{names}……</translation>
    </message>
    <message>
        <source>Choose from {names}.</source>
        <translation>可选：{names}。</translation>
    </message>
    <message>
        <source>Choose the column that holds the responses.</source>
        <translation>请选择存放回复的列。</translation>
    </message>
    <message>
        <source>Choose values of {label}</source>
        <translation>选择{label}的取值</translation>
    </message>
    <message>
        <source>Choose which curves to draw</source>
        <translation>选择要绘制的曲线</translation>
    </message>
    <message>
        <source>Chosen</source>
        <translation>被选</translation>
    </message>
    <message>
        <source>Chosen is longer</source>
        <translation>被选回答更长</translation>
    </message>
    <message>
        <source>Chosen less rejected reward, on held-out pairs.</source>
        <translation>留出数据对上，被选奖励减去被拒奖励。</translation>
    </message>
    <message>
        <source>Chosen reward</source>
        <translation>被选奖励</translation>
    </message>
    <message>
        <source>Classifier</source>
        <translation>分类器</translation>
    </message>
    <message>
        <source>Click, or press the arrow keys, to stop at a moment of the episode.</source>
        <translation>点击或按方向键，停在回合中的某一时刻。</translation>
    </message>
    <message>
        <source>CliffWalking with Q-learning</source>
        <translation>用 Q-learning 训练 CliffWalking</translation>
    </message>
    <message>
        <source>Clip against penalty against plain</source>
        <translation>裁剪、惩罚与朴素目标</translation>
    </message>
    <message>
        <source>Clip fraction</source>
        <translation>裁剪比例</translation>
    </message>
    <message>
        <source>Clip range</source>
        <translation>裁剪范围</translation>
    </message>
    <message>
        <source>Clip range (ε)</source>
        <translation>裁剪范围 (ε)</translation>
    </message>
    <message>
        <source>Clip schedule</source>
        <translation>裁剪范围调度</translation>
    </message>
    <message>
        <source>Clip the objective, which limits each update.</source>
        <translation>对目标进行裁剪，以限制每次更新。</translation>
    </message>
    <message>
        <source>Clone</source>
        <translation>克隆</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Close RL Workbench, and run: {command}</source>
        <translation>请关闭 RL Workbench，然后运行：{command}</translation>
    </message>
    <message>
        <source>Close other programs that use the device&apos;s memory, or choose another device.</source>
        <translation>请关闭其他占用该设备内存的程序，或选择其他设备。</translation>
    </message>
    <message>
        <source>Code tasks with tests</source>
        <translation>带测试的编程题</translation>
    </message>
    <message>
        <source>Colour the tokens by</source>
        <translation>词元着色依据</translation>
    </message>
    <message>
        <source>Column &apos;{name}&apos; has both {comma} and {point}, so a comma is not read as a decimal mark. If it is one, write every number in the same way.</source>
        <translation>列“{name}”中同时有 {comma} 和 {point}，因此逗号不按小数点读取。如果它是小数点，请统一所有数字的写法。</translation>
    </message>
    <message>
        <source>Column &apos;{name}&apos; is read as {notation}, but it could be {others}. Letters leave no doubt.</source>
        <translation>列“{name}”按{notation}读取，但也可能是{others}。改用字母即可消除歧义。</translation>
    </message>
    <message>
        <source>Column for {role}</source>
        <translation>{role}所在的列</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Columns that the model does not see, with their rows: {columns}.</source>
        <translation>模型看不到的列及其行数：{columns}。</translation>
    </message>
    <message>
        <source>Combinations left out: {count:,}. {cause}</source>
        <translation>已排除的组合：{count:,}。{cause}</translation>
    </message>
    <message>
        <source>Commonest held-out response</source>
        <translation>留出集上最常见的回复</translation>
    </message>
    <message>
        <source>Commonest response</source>
        <translation>最常见的回复</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>比较</translation>
    </message>
    <message>
        <source>Compare the whole answer with the gold one, so that other words count against it.</source>
        <translation>把整个答案与标准答案比较，使多余的词被扣分。</translation>
    </message>
    <message>
        <source>Compare with the starting model</source>
        <translation>与起始模型比较</translation>
    </message>
    <message>
        <source>Compile error: {message}</source>
        <translation>编译错误：{message}</translation>
    </message>
    <message>
        <source>Compile errors</source>
        <translation>编译错误</translation>
    </message>
    <message>
        <source>Compile errors, held out</source>
        <translation>编译错误（留出集）</translation>
    </message>
    <message>
        <source>Completion</source>
        <translation>补全</translation>
    </message>
    <message>
        <source>Connected to {host}</source>
        <translation>已连接到 {host}</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Continue this seed</source>
        <translation>继续此种子</translation>
    </message>
    <message>
        <source>Continuous actions need no entropy bonus, which would only widen their noise.</source>
        <translation>连续动作不需要熵奖励，它只会加大动作的噪声。</translation>
    </message>
    <message>
        <source>Continuous torque swings a pendulum upright.</source>
        <translation>用连续的力矩把摆杆荡到直立。</translation>
    </message>
    <message>
        <source>Copies of the environment played at once.</source>
        <translation>同时运行的环境副本数。</translation>
    </message>
    <message>
        <source>Copy as a command</source>
        <translation>复制为命令</translation>
    </message>
    <message>
        <source>Copy the results</source>
        <translation>复制结果</translation>
    </message>
    <message>
        <source>Cores</source>
        <translation>核心数</translation>
    </message>
    <message>
        <source>Correct</source>
        <translation>正确</translation>
    </message>
    <message>
        <source>Correct responses</source>
        <translation>正确的回复</translation>
    </message>
    <message>
        <source>Count and leave out rows that cannot be read, rather than refuse to start.</source>
        <translation>统计并排除无法读取的行，而不是拒绝开始。</translation>
    </message>
    <message>
        <source>Credit an action with the rewards that followed it, or with the whole episode&apos;s.</source>
        <translation>把动作之后的奖励记在该动作上，或把整个回合的奖励都记上。</translation>
    </message>
    <message>
        <source>Critic epochs</source>
        <translation>价值网络的轮数</translation>
    </message>
    <message>
        <source>Critic learning rate</source>
        <translation>价值网络学习率</translation>
    </message>
    <message>
        <source>Critic target</source>
        <translation>价值网络的目标</translation>
    </message>
    <message>
        <source>Curriculum</source>
        <translation>课程</translation>
    </message>
    <message>
        <source>Curves</source>
        <translation>曲线</translation>
    </message>
    <message>
        <source>Curves (CSV)…</source>
        <translation>曲线 (CSV)…</translation>
    </message>
    <message>
        <source>Curves (TensorBoard)…</source>
        <translation>曲线 (TensorBoard)…</translation>
    </message>
    <message>
        <source>DPO</source>
        <translation>DPO</translation>
    </message>
    <message>
        <source>DPO reads the reference only at the given tokens. Token reward shows that log-ratio.</source>
        <translation>DPO 只在给定的词元处读取参考模型。“词元奖励”显示的就是该对数比。</translation>
    </message>
    <message>
        <source>DQN</source>
        <translation>DQN</translation>
    </message>
    <message>
        <source>DQN with and without its stabilisers</source>
        <translation>DQN 的稳定机制：有与无</translation>
    </message>
    <message>
        <source>Damaged lines of {file} were left out: {count:,}.</source>
        <translation>已排除 {file} 中损坏的行：{count:,} 行。</translation>
    </message>
    <message>
        <source>Damping</source>
        <translation>阻尼</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Data</source>
        <translation>数据</translation>
    </message>
    <message>
        <source>Data source</source>
        <translation>数据来源</translation>
    </message>
    <message>
        <source>Dataset</source>
        <translation>数据集</translation>
    </message>
    <message>
        <source>Datasets ({patterns});;All files (*)</source>
        <translation>数据集 ({patterns});;所有文件 (*)</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Deleted</source>
        <translation>已删除</translation>
    </message>
    <message>
        <source>Demonstration episodes</source>
        <translation>示范回合数</translation>
    </message>
    <message>
        <source>Demonstrations</source>
        <translation>示范</translation>
    </message>
    <message>
        <source>Describe the tools</source>
        <translation>向模型说明工具</translation>
    </message>
    <message>
        <source>Detect</source>
        <translation>自动检测</translation>
    </message>
    <message>
        <source>Device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>Did you mean &apos;{name}&apos;?</source>
        <translation>你是不是想写“{name}”？</translation>
    </message>
    <message>
        <source>Direct preference optimisation learns from pairs of answers, with no reward model. It makes the chosen answer likelier and the rejected one less so, relative to a frozen reference. The loss starts at ln 2, and the reward curve is the margin of chosen over rejected.</source>
        <translation>直接偏好优化从成对的回答中学习，不需要奖励模型。相对于冻结的参考模型，它让被选回答更可能出现，被拒回答更不可能出现。损失从 ln 2 开始，奖励曲线是被选回答领先被拒回答的差值。</translation>
    </message>
    <message>
        <source>Discount</source>
        <translation>折扣</translation>
    </message>
    <message>
        <source>Discount (γ)</source>
        <translation>折扣 (γ)</translation>
    </message>
    <message>
        <source>Discount the future, so that errors die away.</source>
        <translation>对未来打折扣，使误差逐渐消退。</translation>
    </message>
    <message>
        <source>Discriminator accuracy</source>
        <translation>判别器准确率</translation>
    </message>
    <message>
        <source>Discriminator learning rate</source>
        <translation>判别器学习率</translation>
    </message>
    <message>
        <source>Discriminator loss</source>
        <translation>判别器损失</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Diversity</source>
        <translation>多样性</translation>
    </message>
    <message>
        <source>Divide rewards by the running deviation of the return. Reward curves stay in true units.</source>
        <translation>把奖励除以回报的滑动标准差。奖励曲线仍使用真实单位。</translation>
    </message>
    <message>
        <source>Divide them by the deviation of the group&apos;s scores, the batch&apos;s, or nothing.</source>
        <translation>除以组内分数的标准差、整批的标准差，或不做缩放。</translation>
    </message>
    <message>
        <source>Documents</source>
        <translation>文档</translation>
    </message>
    <message>
        <source>Does it help to start part of the way through a worked solution?</source>
        <translation>从解题过程的中途开始，有帮助吗？</translation>
    </message>
    <message>
        <source>Does it matter which wrong action an agent tries?</source>
        <translation>智能体尝试哪个错误动作，要紧吗？</translation>
    </message>
    <message>
        <source>Does starting part of the way through a solution help when a whole attempt almost never succeeds?</source>
        <translation>完整的尝试几乎从不成功时，从解题过程的中途开始有帮助吗？</translation>
    </message>
    <message>
        <source>Double DQN</source>
        <translation>Double DQN</translation>
    </message>
    <message>
        <source>Download</source>
        <translation>下载</translation>
    </message>
    <message>
        <source>Downloaded from the hub</source>
        <translation>已从 Hub 下载</translation>
    </message>
    <message>
        <source>Drop a file here: JSON Lines, JSON, CSV, Excel or Parquet.
Each row needs a response, and a ground_truth or tests to check it against.</source>
        <translation>把文件拖到这里：JSON Lines、JSON、CSV、Excel 或 Parquet。
每行需要 response，以及用于核对的 ground_truth 或 tests。</translation>
    </message>
    <message>
        <source>Drop a file here: JSON Lines, JSON, CSV, TSV, Excel, Parquet or plain text.
You will see which rows are usable, what truncation cuts, and each row as the model sees it.</source>
        <translation>把文件拖到这里：JSON Lines、JSON、CSV、TSV、Excel、Parquet 或纯文本。
你会看到哪些行可用、截断会去掉什么，以及模型看到的每一行。</translation>
    </message>
    <message>
        <source>Each cell shows the best trial that falls in it. Stronger colour is better.</source>
        <translation>每个格子显示落在其中的最佳试验。颜色越深越好。</translation>
    </message>
    <message>
        <source>Each choice is saved at once, and its test is listed here.</source>
        <translation>每次选择都会立即保存，所属的测试会列在这里。</translation>
    </message>
    <message>
        <source>Each continuous action is offered at this many even levels.</source>
        <translation>每个连续动作均匀分成这么多档。</translation>
    </message>
    <message>
        <source>Each continuous observation is cut into this many ranges.</source>
        <translation>每个连续观测切分成这么多个区间。</translation>
    </message>
    <message>
        <source>Each fork keeps its parent&apos;s seed. To change it, fork one run at a time.</source>
        <translation>每个分叉沿用原运行的种子。要更改种子，请一次只分叉一次运行。</translation>
    </message>
    <message>
        <source>Each run&apos;s final score</source>
        <translation>每次运行的最终得分</translation>
    </message>
    <message>
        <source>Each seed&apos;s best</source>
        <translation>各种子的最佳值</translation>
    </message>
    <message>
        <source>Each seed&apos;s last</source>
        <translation>各种子的最后值</translation>
    </message>
    <message>
        <source>Each update goes as far as a KL limit allows.</source>
        <translation>每次更新都走到 KL 上限允许的最远处。</translation>
    </message>
    <message>
        <source>Each update raises the targets that the next one aims at, so overestimates feed on themselves.</source>
        <translation>每次更新都会抬高下一次更新的目标，于是高估不断自我强化。</translation>
    </message>
    <message>
        <source>Each update takes the largest step that keeps the policy within a KL limit of the last. Conjugate gradient finds the direction that gains most for the KL that it spends. A line search then shortens the step until it truly gains and truly stays within the limit.</source>
        <translation>每次更新都在策略与上一策略的 KL 不超过上限的前提下迈出最大的一步。共轭梯度找出单位 KL 收益最大的方向。随后线搜索缩短步长，直到确实有收益且确实不超限。</translation>
    </message>
    <message>
        <source>Each verdict has its own 5% risk of a false difference, so among many, expect one by chance.</source>
        <translation>每个结论各有 5% 的误判风险，因此结论很多时，难免有一个出于偶然。</translation>
    </message>
    <message>
        <source>Earlier runs</source>
        <translation>之前的运行</translation>
    </message>
    <message>
        <source>Earlier tests</source>
        <translation>之前的测试</translation>
    </message>
    <message>
        <source>Edit a copy</source>
        <translation>编辑副本</translation>
    </message>
    <message>
        <source>Edit first in Set up</source>
        <translation>先在“配置”中编辑</translation>
    </message>
    <message>
        <source>Empty held-out responses</source>
        <translation>留出集上的空回复</translation>
    </message>
    <message>
        <source>Empty responses</source>
        <translation>空回复</translation>
    </message>
    <message>
        <source>End it at once, without saving, even if it hangs</source>
        <translation>立即结束，不保存，即使它已卡住</translation>
    </message>
    <message>
        <source>Entropy</source>
        <translation>熵</translation>
    </message>
    <message>
        <source>Entropy bonus</source>
        <translation>熵奖励</translation>
    </message>
    <message>
        <source>Entropy collapsed</source>
        <translation>熵已崩溃</translation>
    </message>
    <message>
        <source>Entropy fell from {first} to {now} nats.</source>
        <translation>熵从 {first} 降到 {now} 奈特。</translation>
    </message>
    <message>
        <source>Entropy of the acting policy, per action or token.</source>
        <translation>行动策略的熵，按每个动作或词元计。</translation>
    </message>
    <message>
        <source>Entry_point</source>
        <translation>入口函数</translation>
    </message>
    <message>
        <source>Environment</source>
        <translation>环境</translation>
    </message>
    <message>
        <source>Environment steps between copies into the target network. 0 uses no target network.</source>
        <translation>每隔多少环境步复制一次到目标网络。0 表示不用目标网络。</translation>
    </message>
    <message>
        <source>Environment steps between updates.</source>
        <translation>两次更新之间的环境步数。</translation>
    </message>
    <message>
        <source>Environments</source>
        <translation>环境数</translation>
    </message>
    <message>
        <source>Episode length</source>
        <translation>回合长度</translation>
    </message>
    <message>
        <source>Episode limit</source>
        <translation>回合步数上限</translation>
    </message>
    <message>
        <source>Episodes per update</source>
        <translation>每次更新的回合数</translation>
    </message>
    <message>
        <source>Epochs</source>
        <translation>轮数</translation>
    </message>
    <message>
        <source>Epochs: {epochs:g}. With {rows:,} rows, {size:,} at a time, that is {steps:,} updates.</source>
        <translation>轮数：{epochs:g}。共 {rows:,} 行，每次 {size:,} 行，即 {steps:,} 次更新。</translation>
    </message>
    <message>
        <source>Epsilon</source>
        <translation>ε</translation>
    </message>
    <message>
        <source>Epsilon-greedy against Boltzmann</source>
        <translation>ε-贪心与玻尔兹曼</translation>
    </message>
    <message>
        <source>Epsilon-greedy sometimes acts at random. Boltzmann picks each action by how good it looks.</source>
        <translation>ε-贪心有时随机行动。玻尔兹曼按各动作看起来的好坏来选择。</translation>
    </message>
    <message>
        <source>Estimated for {label}.</source>
        <translation>按 {label} 估算。</translation>
    </message>
    <message>
        <source>Estimating…</source>
        <translation>正在估算…</translation>
    </message>
    <message>
        <source>Evaluate</source>
        <translation>评估</translation>
    </message>
    <message>
        <source>Evaluate every</source>
        <translation>评估间隔</translation>
    </message>
    <message>
        <source>Evaluate greedily</source>
        <translation>贪心评估</translation>
    </message>
    <message>
        <source>Evaluating</source>
        <translation>正在评估</translation>
    </message>
    <message>
        <source>Evaluation episodes</source>
        <translation>评估回合数</translation>
    </message>
    <message>
        <source>Evaluation info</source>
        <translation>评估 info</translation>
    </message>
    <message>
        <source>Evaluation length</source>
        <translation>评估回合长度</translation>
    </message>
    <message>
        <source>Evaluation return</source>
        <translation>评估回报</translation>
    </message>
    <message>
        <source>Evaluation spread</source>
        <translation>评估离散度</translation>
    </message>
    <message>
        <source>Every answer has the same label, so there is no difference to learn.</source>
        <translation>所有回答的标签都相同，因此没有可学的差别。</translation>
    </message>
    <message>
        <source>Every combination of levels is an action, so more actions get fewer levels each.</source>
        <translation>各档位的每种组合都是一个动作，所以动作越多，每个动作的档位越少。</translation>
    </message>
    <message>
        <source>Every model answers the same rows, and one reward scores them all. You then see each score with its interval, and the rows that one model fixed or broke against another.</source>
        <translation>每个模型回答相同的行，并由同一个奖励评分。随后你会看到各自的得分及区间，以及一个模型相对另一个改对或改错的行。</translation>
    </message>
    <message>
        <source>Every model draws the same random numbers.</source>
        <translation>每个模型使用相同的随机数。</translation>
    </message>
    <message>
        <source>Every option listed</source>
        <translation>列出所有选项</translation>
    </message>
    <message>
        <source>Every prompt has had its pair. Press R for the result.</source>
        <translation>每条提示都已比较完毕。按 R 查看结果。</translation>
    </message>
    <message>
        <source>Every row fits</source>
        <translation>每一行都放得下</translation>
    </message>
    <message>
        <source>Every row of the hub dataset is taken to be of the maximum length.</source>
        <translation>Hub 数据集的每一行都按最大长度估算。</translation>
    </message>
    <message>
        <source>Every run is saved, and is listed here to compare. Other tools&apos; logs can be imported.</source>
        <translation>每次运行都会保存，并列在这里供比较。也可以导入其他工具的日志。</translation>
    </message>
    <message>
        <source>Evidence</source>
        <translation>证据</translation>
    </message>
    <message>
        <source>Examined</source>
        <translation>已抽查</translation>
    </message>
    <message>
        <source>Examined samples</source>
        <translation>抽查样本数</translation>
    </message>
    <message>
        <source>Example</source>
        <translation>示例</translation>
    </message>
    <message>
        <source>Expected</source>
        <translation>期望值</translation>
    </message>
    <message>
        <source>Experiments (*.toml)</source>
        <translation>实验 (*.toml)</translation>
    </message>
    <message>
        <source>Expert&apos;s return</source>
        <translation>专家的回报</translation>
    </message>
    <message>
        <source>Expert&apos;s settings</source>
        <translation>专家的设置</translation>
    </message>
    <message>
        <source>Expert&apos;s steps</source>
        <translation>专家的步数</translation>
    </message>
    <message>
        <source>Explain the tools and their tags ahead of each prompt. Turn off if SFT has taught them without.</source>
        <translation>在每条提示前说明各工具及其标签。若 SFT 已在没有说明的情况下教会了它们，可关闭。</translation>
    </message>
    <message>
        <source>Explained variance</source>
        <translation>解释方差</translation>
    </message>
    <message>
        <source>Explained variance was {now} after {count} points and {best} at best, where 1 is perfect.</source>
        <translation>经过 {count} 个点后解释方差为 {now}，最好时为 {best}；1 为完美。</translation>
    </message>
    <message>
        <source>Exploration</source>
        <translation>探索方式</translation>
    </message>
    <message>
        <source>Exploration decay</source>
        <translation>探索衰减</translation>
    </message>
    <message>
        <source>Exploration noise</source>
        <translation>探索噪声</translation>
    </message>
    <message>
        <source>Explore for longer, or reward progress towards the goal.</source>
        <translation>延长探索时间，或奖励朝目标的进展。</translation>
    </message>
    <message>
        <source>Explore more, or reward progress towards the goal.</source>
        <translation>加大探索，或奖励朝目标的进展。</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Export CSV…</source>
        <translation>导出 CSV…</translation>
    </message>
    <message>
        <source>Export the rows</source>
        <translation>导出各行</translation>
    </message>
    <message>
        <source>Exporting to {folder}…</source>
        <translation>正在导出到 {folder}…</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Failed a test</source>
        <translation>测试未通过</translation>
    </message>
    <message>
        <source>Failed a test, held out</source>
        <translation>测试未通过（留出集）</translation>
    </message>
    <message>
        <source>Failed calls</source>
        <translation>失败的调用</translation>
    </message>
    <message>
        <source>Fields that are not used, with their rows: {fields}.</source>
        <translation>未使用的字段及其行数：{fields}。</translation>
    </message>
    <message>
        <source>File…</source>
        <translation>文件…</translation>
    </message>
    <message>
        <source>Fill in an example</source>
        <translation>填入示例</translation>
    </message>
    <message>
        <source>Filter by name, task, tag or status</source>
        <translation>按名称、任务、标签或状态筛选</translation>
    </message>
    <message>
        <source>Filter the runs</source>
        <translation>筛选运行</translation>
    </message>
    <message>
        <source>Final score of each run</source>
        <translation>每次运行的最终得分</translation>
    </message>
    <message>
        <source>Final scores and differing settings</source>
        <translation>最终得分与不同的设置</translation>
    </message>
    <message>
        <source>Final temperature</source>
        <translation>最终温度</translation>
    </message>
    <message>
        <source>Final ε</source>
        <translation>最终 ε</translation>
    </message>
    <message>
        <source>Find good and bad labels</source>
        <translation>查找好、差标签</translation>
    </message>
    <message>
        <source>Finding {place} of {count}</source>
        <translation>第 {place} 项发现，共 {count} 项</translation>
    </message>
    <message>
        <source>Finished</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>Fits</source>
        <translation>内存足够</translation>
    </message>
    <message>
        <source>Fix it</source>
        <translation>修正</translation>
    </message>
    <message>
        <source>Fix the reward&apos;s settings first.</source>
        <translation>请先改正奖励的设置。</translation>
    </message>
    <message>
        <source>Fix the settings marked in red first.</source>
        <translation>请先改正标红的设置。</translation>
    </message>
    <message>
        <source>Fixed</source>
        <translation>改对</translation>
    </message>
    <message>
        <source>Fixes the environment, network and sampling.</source>
        <translation>固定环境、网络和采样的随机性。</translation>
    </message>
    <message>
        <source>Fixes the search&apos;s own random choices.</source>
        <translation>固定搜索自身的随机选择。</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>Folder of logs…</source>
        <translation>日志文件夹…</translation>
    </message>
    <message>
        <source>Folder there (optional)</source>
        <translation>主机上的文件夹（可选）</translation>
    </message>
    <message>
        <source>Folders</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>Folder…</source>
        <translation>文件夹…</translation>
    </message>
    <message>
        <source>Follow the newest step again</source>
        <translation>重新跟随最新一步</translation>
    </message>
    <message>
        <source>For a full sandbox, use Linux with bubblewrap and libseccomp installed.</source>
        <translation>要获得完整的沙箱，请使用装有 bubblewrap 和 libseccomp 的 Linux。</translation>
    </message>
    <message>
        <source>For a model without a chat template that was trained on conversations.</source>
        <translation>适用于没有对话模板、但用对话训练过的模型。</translation>
    </message>
    <message>
        <source>For the chat templates of all the models, such as enable_thinking = false.</source>
        <translation>传给所有模型的对话模板，例如 enable_thinking = false。</translation>
    </message>
    <message>
        <source>For {share:.0%} of the prompts, every response had the same score. Those teach nothing.</source>
        <translation>对 {share:.0%} 的提示，所有回复的得分都相同。从这些提示中学不到东西。</translation>
    </message>
    <message>
        <source>Force stop</source>
        <translation>强制停止</translation>
    </message>
    <message>
        <source>Force this seed to stop</source>
        <translation>强制停止此种子</translation>
    </message>
    <message>
        <source>Forget {name}</source>
        <translation>忘记 {name}</translation>
    </message>
    <message>
        <source>Fork</source>
        <translation>分叉</translation>
    </message>
    <message>
        <source>Fork from it…</source>
        <translation>从它分叉…</translation>
    </message>
    <message>
        <source>Forked from {run}</source>
        <translation>分叉自 {run}</translation>
    </message>
    <message>
        <source>Fork…</source>
        <translation>分叉…</translation>
    </message>
    <message>
        <source>Four-bit weights (QLoRA)</source>
        <translation>四位权重（QLoRA）</translation>
    </message>
    <message>
        <source>Four-level reward</source>
        <translation>四级奖励</translation>
    </message>
    <message>
        <source>Freeze the model and train small adapters beside its layers, which takes far less memory and disk.</source>
        <translation>冻结模型，只训练各层旁的小型适配器，所需内存和磁盘少得多。</translation>
    </message>
    <message>
        <source>From 30% of its steps on, stop a trial whose best score so far is below the median of the finished trials at that point.</source>
        <translation>从 30% 的步数起，若某次试验迄今的最佳得分低于已完成试验在同一位置的中位数，就停止它。</translation>
    </message>
    <message>
        <source>From a file</source>
        <translation>来自文件</translation>
    </message>
    <message>
        <source>From start 1</source>
        <translation>从起点 1</translation>
    </message>
    <message>
        <source>From start 2</source>
        <translation>从起点 2</translation>
    </message>
    <message>
        <source>From start 3</source>
        <translation>从起点 3</translation>
    </message>
    <message>
        <source>From start 4</source>
        <translation>从起点 4</translation>
    </message>
    <message>
        <source>From start 5</source>
        <translation>从起点 5</translation>
    </message>
    <message>
        <source>From start 6</source>
        <translation>从起点 6</translation>
    </message>
    <message>
        <source>From start 7</source>
        <translation>从起点 7</translation>
    </message>
    <message>
        <source>From start 8</source>
        <translation>从起点 8</translation>
    </message>
    <message>
        <source>From start 9</source>
        <translation>从起点 9</translation>
    </message>
    <message>
        <source>From the RL Baselines3 Zoo&apos;s settings for {subject} (MIT licence).</source>
        <translation>来自 RL Baselines3 Zoo 针对 {subject} 的设置（MIT 许可证）。</translation>
    </message>
    <message>
        <source>From the bare prompt. Difficulty is a row&apos;s column difficulty or level, or its solution&apos;s steps.</source>
        <translation>只给提示。难度取自该行的 difficulty 或 level 列，或其解答的步数。</translation>
    </message>
    <message>
        <source>From the data</source>
        <translation>由数据决定</translation>
    </message>
    <message>
        <source>From the preset {name}, which was tuned on this environment.</source>
        <translation>来自预设 {name}，它是在这个环境上调好的。</translation>
    </message>
    <message>
        <source>From the question</source>
        <translation>从题目开始</translation>
    </message>
    <message>
        <source>FrozenLake with Q-learning</source>
        <translation>用 Q-learning 训练 FrozenLake</translation>
    </message>
    <message>
        <source>Full prompts</source>
        <translation>完整提示</translation>
    </message>
    <message>
        <source>Function</source>
        <translation>函数</translation>
    </message>
    <message>
        <source>Function time limit</source>
        <translation>函数时间限制</translation>
    </message>
    <message>
        <source>GAE lambda</source>
        <translation>GAE λ</translation>
    </message>
    <message>
        <source>GAE λ</source>
        <translation>GAE λ</translation>
    </message>
    <message>
        <source>GAIL</source>
        <translation>GAIL</translation>
    </message>
    <message>
        <source>GB</source>
        <translation>GB</translation>
    </message>
    <message>
        <source>GGUF for Ollama and llama.cpp, 16 bits…</source>
        <translation>用于 Ollama 和 llama.cpp 的 GGUF，16 位…</translation>
    </message>
    <message>
        <source>GGUF for Ollama and llama.cpp, 8 bits…</source>
        <translation>用于 Ollama 和 llama.cpp 的 GGUF，8 位…</translation>
    </message>
    <message>
        <source>GGUF is for models that write text. Export a reward model as safetensors.</source>
        <translation>GGUF 适用于生成文本的模型。请把奖励模型导出为 safetensors。</translation>
    </message>
    <message>
        <source>GGUF is written for Llama, Qwen and Gemma models, and this one is of the family {family}. Export it as safetensors, which llama.cpp&apos;s own converter may take.</source>
        <translation>GGUF 只支持 Llama、Qwen 和 Gemma 模型，而此模型属于 {family} 系列。请导出为 safetensors，llama.cpp 自带的转换器也许能处理它。</translation>
    </message>
    <message>
        <source>GIF (*.gif)</source>
        <translation>GIF (*.gif)</translation>
    </message>
    <message>
        <source>GPUs</source>
        <translation>GPU 数</translation>
    </message>
    <message>
        <source>GRPO</source>
        <translation>GRPO</translation>
    </message>
    <message>
        <source>GRPO has no critic. A response is measured against its group instead.</source>
        <translation>GRPO 没有价值网络，而是把回复与同组的其他回复比较。</translation>
    </message>
    <message>
        <source>GRPO scores a response as a whole, and its KL penalty is in the loss.</source>
        <translation>GRPO 给整条回复打分，其 KL 惩罚在损失里。</translation>
    </message>
    <message>
        <source>Game over</source>
        <translation>游戏结束</translation>
    </message>
    <message>
        <source>Game over: too long without food</source>
        <translation>游戏结束：太久没有吃到食物</translation>
    </message>
    <message>
        <source>Generate</source>
        <translation>生成</translation>
    </message>
    <message>
        <source>Generate (Ctrl+Enter)</source>
        <translation>生成 (Ctrl+Enter)</translation>
    </message>
    <message>
        <source>Generated code can interfere with other processes, its own tests among them.</source>
        <translation>生成的代码可以干扰其他进程，包括它自己的测试。</translation>
    </message>
    <message>
        <source>Generated code can read, change and delete your files.</source>
        <translation>生成的代码可以读取、修改和删除你的文件。</translation>
    </message>
    <message>
        <source>Generated code can use any amount of memory.</source>
        <translation>生成的代码可以使用任意多的内存。</translation>
    </message>
    <message>
        <source>Generated code can use the network.</source>
        <translation>生成的代码可以使用网络。</translation>
    </message>
    <message>
        <source>Generated code cannot be run on this system. On Windows, use the workbench under WSL 2.</source>
        <translation>此系统无法运行生成的代码。在 Windows 上，请在 WSL 2 中使用本程序。</translation>
    </message>
    <message>
        <source>Generated code runs in a sandbox (Landlock and seccomp), without your files, the network or other processes.</source>
        <translation>生成的代码在沙箱（Landlock 和 seccomp）中运行，接触不到你的文件、网络和其他进程。</translation>
    </message>
    <message>
        <source>Generated code runs in a sandbox (bubblewrap and seccomp), without your files, the network or other processes.</source>
        <translation>生成的代码在沙箱（bubblewrap 和 seccomp）中运行，接触不到你的文件、网络和其他进程。</translation>
    </message>
    <message>
        <source>Generated help-desk answers, each labelled good or bad.</source>
        <translation>生成的服务台回答，每个都标有好或差。</translation>
    </message>
    <message>
        <source>Generated help-desk questions with polite answers.</source>
        <translation>程序生成的服务台问题及礼貌的回答。</translation>
    </message>
    <message>
        <source>Generated pairs of help-desk answers; the more helpful one is chosen.</source>
        <translation>程序生成的成对服务台回答；更有帮助的一个被选中。</translation>
    </message>
    <message>
        <source>Generated questions to a help desk.</source>
        <translation>程序生成的服务台问题。</translation>
    </message>
    <message>
        <source>Generated text</source>
        <translation>生成的文本</translation>
    </message>
    <message>
        <source>Generates text</source>
        <translation>生成文本</translation>
    </message>
    <message>
        <source>Give a name of 1 to {most} printable characters that does not begin with a hyphen.</source>
        <translation>请给出 1 到 {most} 个可打印字符的名称，且不以连字符开头。</translation>
    </message>
    <message>
        <source>Give a number from 1 to {most}.</source>
        <translation>请给出 1 到 {most} 之间的数。</translation>
    </message>
    <message>
        <source>Give an address such as https://host/v1, without a name, a password or a key. The key belongs in the environment variable that key_variable names.</source>
        <translation>请给出 https://host/v1 这样的地址，不要带用户名、密码或密钥。密钥应放在 key_variable 指定的环境变量中。</translation>
    </message>
    <message>
        <source>Give credit for an answer that is partly right. Then {share:.0%} are tied.</source>
        <translation>给部分正确的答案计分。这样会有 {share:.0%} 的组同分。</translation>
    </message>
    <message>
        <source>Give credit only for the exact answer.</source>
        <translation>只给完全一致的答案计分。</translation>
    </message>
    <message>
        <source>Give each batch&apos;s advantages mean 0 and deviation 1.</source>
        <translation>把每批的优势调整为均值 0、标准差 1。</translation>
    </message>
    <message>
        <source>Give nothing for a wrong answer.</source>
        <translation>错误的答案不给分。</translation>
    </message>
    <message>
        <source>Give the judge either as an address in url, or as a local model in judge_model.</source>
        <translation>请在 url 中给出评判的地址，或在 judge_model 中给出本地模型，二者择一。</translation>
    </message>
    <message>
        <source>Give the lowest and the highest grade, between 0 and 100, as in [1, 5].</source>
        <translation>请给出 0 到 100 之间的最低和最高评级，例如 [1, 5]。</translation>
    </message>
    <message>
        <source>Give the name of an environment variable, in capitals, and put the key in that variable.</source>
        <translation>请给出大写的环境变量名，并把密钥放入该变量。</translation>
    </message>
    <message>
        <source>Give the policy the beginning of a worked solution. R3 slides the start back to the question (staged) or trains on all starts together (mixed). StepCoder&apos;s cccs moves each program&apos;s own start.</source>
        <translation>把解题过程的开头提供给策略。R3 把起点逐步退回到题目（staged），或同时训练所有起点（mixed）。StepCoder 的 cccs 则分别移动每个程序的起点。</translation>
    </message>
    <message>
        <source>Give the value loss some weight.</source>
        <translation>给价值损失一些权重。</translation>
    </message>
    <message>
        <source>Go to the setting</source>
        <translation>转到该设置</translation>
    </message>
    <message>
        <source>Goal</source>
        <translation>优化方向</translation>
    </message>
    <message>
        <source>Going by the words in their names, {roles}.</source>
        <translation>根据列名中的词语判断：{roles}。</translation>
    </message>
    <message>
        <source>Gold answer</source>
        <translation>标准答案</translation>
    </message>
    <message>
        <source>Gold answer or tests</source>
        <translation>标准答案或测试</translation>
    </message>
    <message>
        <source>Good</source>
        <translation>好</translation>
    </message>
    <message>
        <source>Good answers: {good:,}, with the weight {good_weight:.3g}. Bad answers: {bad:,}, with the weight {bad_weight:.3g}.</source>
        <translation>好回答：{good:,} 个，权重 {good_weight:.3g}。差回答：{bad:,} 个，权重 {bad_weight:.3g}。</translation>
    </message>
    <message>
        <source>Gradient accumulation</source>
        <translation>梯度累积</translation>
    </message>
    <message>
        <source>Gradient checkpointing</source>
        <translation>梯度检查点</translation>
    </message>
    <message>
        <source>Gradient norm</source>
        <translation>梯度范数</translation>
    </message>
    <message>
        <source>Gradient steps</source>
        <translation>梯度步数</translation>
    </message>
    <message>
        <source>Greedy episodes in each evaluation. The final one plays at least 20.</source>
        <translation>每次评估的贪心回合数。最终评估至少 20 个。</translation>
    </message>
    <message>
        <source>Grid</source>
        <translation>网格</translation>
    </message>
    <message>
        <source>Group by name</source>
        <translation>按名称分组</translation>
    </message>
    <message>
        <source>Group by tags</source>
        <translation>按标签分组</translation>
    </message>
    <message>
        <source>Group seeds</source>
        <translation>合并种子</translation>
    </message>
    <message>
        <source>Group size</source>
        <translation>组大小</translation>
    </message>
    <message>
        <source>Grouping</source>
        <translation>分组</translation>
    </message>
    <message>
        <source>Groups have no variance</source>
        <translation>组内没有方差</translation>
    </message>
    <message>
        <source>Half of the rows have at most {median:,} tokens, and {share:.0%} fit in this length.</source>
        <translation>一半的行不超过 {median:,} 个词元，{share:.0%} 的行能放进这个长度。</translation>
    </message>
    <message>
        <source>Have a small language model imitate polite answers. The rude ones vanish from its samples.</source>
        <translation>让小型语言模型模仿礼貌的回答。粗鲁的回答会从样本中消失。</translation>
    </message>
    <message>
        <source>Heat map</source>
        <translation>热力图</translation>
    </message>
    <message>
        <source>Held out</source>
        <translation>留出</translation>
    </message>
    <message>
        <source>Held-out KL</source>
        <translation>留出 KL</translation>
    </message>
    <message>
        <source>Held-out accuracy</source>
        <translation>留出准确率</translation>
    </message>
    <message>
        <source>Held-out accuracy by difficulty</source>
        <translation>各难度的留出准确率</translation>
    </message>
    <message>
        <source>Held-out accuracy did not clearly improve</source>
        <translation>留出准确率没有明显提高</translation>
    </message>
    <message>
        <source>Held-out accuracy improved in {better} of {count} seeds</source>
        <translation>{count} 个种子中有 {better} 个的留出准确率提高了</translation>
    </message>
    <message>
        <source>Held-out dataset</source>
        <translation>留出数据集</translation>
    </message>
    <message>
        <source>Held-out failed calls</source>
        <translation>留出集失败的调用</translation>
    </message>
    <message>
        <source>Held-out fraction</source>
        <translation>留出比例</translation>
    </message>
    <message>
        <source>Held-out judge&apos;s score</source>
        <translation>留出集评判分</translation>
    </message>
    <message>
        <source>Held-out length</source>
        <translation>留出集回复长度</translation>
    </message>
    <message>
        <source>Held-out loss</source>
        <translation>留出损失</translation>
    </message>
    <message>
        <source>Held-out margin</source>
        <translation>留出差值</translation>
    </message>
    <message>
        <source>Held-out responses that end</source>
        <translation>留出集正常结束的回复</translation>
    </message>
    <message>
        <source>Held-out reward</source>
        <translation>留出奖励</translation>
    </message>
    <message>
        <source>Held-out reward&apos;s error</source>
        <translation>留出奖励的误差</translation>
    </message>
    <message>
        <source>Held-out reward: agent</source>
        <translation>留出奖励：智能体</translation>
    </message>
    <message>
        <source>Held-out reward: agent answer</source>
        <translation>留出奖励：智能体答案</translation>
    </message>
    <message>
        <source>Held-out reward: agent format</source>
        <translation>留出奖励：智能体格式</translation>
    </message>
    <message>
        <source>Held-out reward: by-source</source>
        <translation>留出奖励：按来源</translation>
    </message>
    <message>
        <source>Held-out reward: by-source answer</source>
        <translation>留出奖励：按来源的答案</translation>
    </message>
    <message>
        <source>Held-out reward: by-source format</source>
        <translation>留出奖励：按来源的格式</translation>
    </message>
    <message>
        <source>Held-out reward: choice</source>
        <translation>留出奖励：选择</translation>
    </message>
    <message>
        <source>Held-out reward: choice answer</source>
        <translation>留出奖励：选择答案</translation>
    </message>
    <message>
        <source>Held-out reward: choice format</source>
        <translation>留出奖励：选择格式</translation>
    </message>
    <message>
        <source>Held-out reward: classifier</source>
        <translation>留出奖励：分类器</translation>
    </message>
    <message>
        <source>Held-out reward: code</source>
        <translation>留出奖励：代码</translation>
    </message>
    <message>
        <source>Held-out reward: function</source>
        <translation>留出奖励：函数</translation>
    </message>
    <message>
        <source>Held-out reward: keywords</source>
        <translation>留出奖励：关键词</translation>
    </message>
    <message>
        <source>Held-out reward: length</source>
        <translation>留出奖励：长度</translation>
    </message>
    <message>
        <source>Held-out reward: math</source>
        <translation>留出奖励：数学</translation>
    </message>
    <message>
        <source>Held-out reward: math answer</source>
        <translation>留出奖励：数学答案</translation>
    </message>
    <message>
        <source>Held-out reward: math format</source>
        <translation>留出奖励：数学格式</translation>
    </message>
    <message>
        <source>Held-out reward: numeric</source>
        <translation>留出奖励：数值</translation>
    </message>
    <message>
        <source>Held-out reward: numeric answer</source>
        <translation>留出奖励：数值答案</translation>
    </message>
    <message>
        <source>Held-out reward: numeric format</source>
        <translation>留出奖励：数值格式</translation>
    </message>
    <message>
        <source>Held-out reward: qa</source>
        <translation>留出奖励：问答</translation>
    </message>
    <message>
        <source>Held-out reward: qa answer</source>
        <translation>留出奖励：问答答案</translation>
    </message>
    <message>
        <source>Held-out reward: qa format</source>
        <translation>留出奖励：问答格式</translation>
    </message>
    <message>
        <source>Held-out reward: reward-model</source>
        <translation>留出奖励：奖励模型</translation>
    </message>
    <message>
        <source>Held-out reward: share with the label</source>
        <translation>留出奖励：带该标签的比例</translation>
    </message>
    <message>
        <source>Held-out rows left unscored, because an earlier run trained on them: {count:,}.</source>
        <translation>因先前的运行已用其训练而不参与评分的留出行：{count:,}。</translation>
    </message>
    <message>
        <source>Held-out rows of {run}</source>
        <translation>{run} 的留出行</translation>
    </message>
    <message>
        <source>Held-out rows scored</source>
        <translation>已评分的留出行数</translation>
    </message>
    <message>
        <source>Held-out token accuracy</source>
        <translation>留出词元准确率</translation>
    </message>
    <message>
        <source>Held-out tokens scored</source>
        <translation>已评分的留出词元数</translation>
    </message>
    <message>
        <source>Held-out tool calls</source>
        <translation>留出集工具调用数</translation>
    </message>
    <message>
        <source>Held-out tool use</source>
        <translation>留出集工具使用率</translation>
    </message>
    <message>
        <source>Here Q-learning first trains an expert at Taxi, where a cab fetches and delivers a passenger from any of 300 starts. One clone is then shown 10 of its episodes, and the other 500.</source>
        <translation>这里先用 Q-learning 训练一个 Taxi 专家：出租车要从 300 种起始情形中的任意一种出发，接送一位乘客。然后给一个克隆看它的 10 个回合，给另一个看 500 个。</translation>
    </message>
    <message>
        <source>Hidden layers</source>
        <translation>隐藏层</translation>
    </message>
    <message>
        <source>Hide the diagnosis</source>
        <translation>隐藏诊断</translation>
    </message>
    <message>
        <source>High β, 2</source>
        <translation>高 β，2</translation>
    </message>
    <message>
        <source>Higher is better.</source>
        <translation>越高越好。</translation>
    </message>
    <message>
        <source>Highlighted seed</source>
        <translation>突出显示的种子</translation>
    </message>
    <message>
        <source>History</source>
        <translation>历史</translation>
    </message>
    <message>
        <source>Hold the frozen weights in four bits, in under a third of the memory of 16. It needs LoRA, and is slower and a little less accurate.</source>
        <translation>以四位保存冻结的权重，内存不到 16 位的三分之一。需要 LoRA，速度较慢，精度略低。</translation>
    </message>
    <message>
        <source>Horizontal axis</source>
        <translation>横轴</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>Hosts</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>How a short answer is compared with the gold one, without case, punctuation or articles. F1 gives credit for shared words. Substring can be gamed by listing answers.</source>
        <translation>简短答案与标准答案的比较方式，忽略大小写、标点和冠词。F1 按共有的词给分。子串匹配可被罗列答案钻空子。</translation>
    </message>
    <message>
        <source>How does a policy learn directly, and how far should each update move it?</source>
        <translation>策略如何直接学习？每次更新该让它移动多远？</translation>
    </message>
    <message>
        <source>How far CCCS has moved the problems&apos; starts towards the bare problem.</source>
        <translation>CCCS 已把各题的起点向纯题目推进了多少。</translation>
    </message>
    <message>
        <source>How far a probability ratio may move from 1 and still gain.</source>
        <translation>概率比偏离 1 多远之内仍有收益。</translation>
    </message>
    <message>
        <source>How far a token&apos;s probability ratio may leave 1 and still gain.</source>
        <translation>词元的概率比偏离 1 多远之内仍有收益。</translation>
    </message>
    <message>
        <source>How far a value may move in one update and still gain.</source>
        <translation>一次更新中价值移动多远之内仍有收益。</translation>
    </message>
    <message>
        <source>How far a value moves towards its target.</source>
        <translation>价值向其目标移动多少。</translation>
    </message>
    <message>
        <source>How far advantages look ahead: 0 trusts the critic after one step, 1 uses the whole return.</source>
        <translation>优势向前看多远：0 表示一步之后就信任价值网络，1 表示使用完整回报。</translation>
    </message>
    <message>
        <source>How far the policy&apos;s whole distribution is from the reference&apos;s here, in nats.</source>
        <translation>此处策略的整个分布与参考模型相差多远，单位为奈特。</translation>
    </message>
    <message>
        <source>How firmly the model is held to its reference: lower lets it move further.</source>
        <translation>把模型约束在参考模型附近的力度：越低，可以走得越远。</translation>
    </message>
    <message>
        <source>How long PPO trains the expert.</source>
        <translation>PPO 训练专家多长时间。</translation>
    </message>
    <message>
        <source>How many batches to train on.</source>
        <translation>训练多少批。</translation>
    </message>
    <message>
        <source>How many choices of settings the search tries, each over all the seeds.</source>
        <translation>搜索尝试多少组设置，每组都跑全部种子。</translation>
    </message>
    <message>
        <source>How many episodes to record from a run. A file is used whole.</source>
        <translation>从运行中记录多少个回合。文件则整个使用。</translation>
    </message>
    <message>
        <source>How many held-out prompts the model answers, to show what has changed.</source>
        <translation>模型回答多少条留出提示，用来展示变化。</translation>
    </message>
    <message>
        <source>How many of each source&apos;s first responses are kept with the samples, for you to read.</source>
        <translation>每个来源的前多少条回复会随样本保存，供你阅读。</translation>
    </message>
    <message>
        <source>How many of the latest steps are kept to learn from.</source>
        <translation>保留最近多少步用于学习。</translation>
    </message>
    <message>
        <source>How many of the newest checkpoints stay. So do the best, and a quarter as many spread over the run.</source>
        <translation>保留最新的多少个检查点。最佳的一个，以及分布在整个运行中、数量为其四分之一的检查点也会保留。</translation>
    </message>
    <message>
        <source>How many of the newest checkpoints stay. The best one always stays.</source>
        <translation>保留最新的多少个检查点。最佳的一个总会保留。</translation>
    </message>
    <message>
        <source>How many passages a search returns.</source>
        <translation>一次搜索返回多少段文字。</translation>
    </message>
    <message>
        <source>How many places each solution is started from, the bare question among them.</source>
        <translation>每份解答有多少个起点，包括只给题目的那个。</translation>
    </message>
    <message>
        <source>How many responses the server is sent at once.</source>
        <translation>同时向服务器发送多少条回复。</translation>
    </message>
    <message>
        <source>How many rows held-out accuracy rests on.</source>
        <translation>留出准确率所依据的行数。</translation>
    </message>
    <message>
        <source>How many tokens its accuracy rests on.</source>
        <translation>其准确率所依据的词元数。</translation>
    </message>
    <message>
        <source>How much of a solution the policy is given.</source>
        <translation>给策略多少解答内容。</translation>
    </message>
    <message>
        <source>How much of the returns&apos; variance the critic predicts: 1 is all, 0 is none.</source>
        <translation>价值网络预测了回报方差的多少：1 为全部，0 为毫无。</translation>
    </message>
    <message>
        <source>How much the accuracy could differ on other rows, and the count that it rests on.</source>
        <translation>准确率在其他行上可能相差多少，以及它依据的数量。</translation>
    </message>
    <message>
        <source>How near a response is to the target length. It is shown before its weight.</source>
        <translation>回复与目标长度的接近程度。显示的是加权前的值。</translation>
    </message>
    <message>
        <source>How often a request that fails, or a reply without a grade, is tried again.</source>
        <translation>请求失败或回复中没有评级时，再试多少次。</translation>
    </message>
    <message>
        <source>How often it tells the expert&apos;s steps from the policy&apos;s. At 0.5 it cannot.</source>
        <translation>它区分专家步骤与策略步骤的正确率。0.5 表示无法区分。</translation>
    </message>
    <message>
        <source>How often this has happened in real steps</source>
        <translation>这种情况在真实步骤中出现的次数</translation>
    </message>
    <message>
        <source>How unsure the policy was here, in nats.</source>
        <translation>策略在此处有多不确定，单位为奈特。</translation>
    </message>
    <message>
        <source>How well the answer matches a gold one, whatever the format.</source>
        <translation>答案与标准答案的吻合程度，不论格式。</translation>
    </message>
    <message>
        <source>How well the answer matches a gold one.</source>
        <translation>答案与标准答案的吻合程度。</translation>
    </message>
    <message>
        <source>How {title} works</source>
        <translation>{title} 的原理</translation>
    </message>
    <message>
        <source>Hugging Face dataset</source>
        <translation>Hugging Face 数据集</translation>
    </message>
    <message>
        <source>I have read this code, and trust it</source>
        <translation>我已阅读并信任这些代码</translation>
    </message>
    <message>
        <source>IQM</source>
        <translation>IQM</translation>
    </message>
    <message>
        <source>Image</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>Imitation</source>
        <translation>模仿</translation>
    </message>
    <message>
        <source>Imitation reward</source>
        <translation>模仿奖励</translation>
    </message>
    <message>
        <source>Import</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>Import a folder of logs</source>
        <translation>导入日志文件夹</translation>
    </message>
    <message>
        <source>Import logs</source>
        <translation>导入日志</translation>
    </message>
    <message>
        <source>Importing &apos;{name}&apos; failed with {kind}: {error}. Fix the module, install what it needs, or give the path of its .py file.</source>
        <translation>导入“{name}”时出现 {kind}：{error}。请修复该模块、安装它的依赖，或给出其 .py 文件的路径。</translation>
    </message>
    <message>
        <source>Importing {name}…</source>
        <translation>正在导入 {name}…</translation>
    </message>
    <message>
        <source>Importing… Runs so far: {count:,}.</source>
        <translation>正在导入… 已有运行：{count:,}。</translation>
    </message>
    <message>
        <source>In CliffWalking each step costs 1, and the shortest path runs along a cliff. A fall costs 100, and sends the agent back to the start. Both agents here choose one move in ten at random.</source>
        <translation>在 CliffWalking 中，每走一步损失 1，最短路径紧贴悬崖。掉下去损失 100，并回到起点。这里的两个智能体都有十分之一的动作是随机选的。</translation>
    </message>
    <message>
        <source>In Set up, give any setting a list such as 0.9, 0.99 or a range such as 1e-4..1e-2 log.</source>
        <translation>在“配置”中，给任意设置填入列表（如 0.9, 0.99）或范围（如 1e-4..1e-2 log）。</translation>
    </message>
    <message>
        <source>In a file: {key}</source>
        <translation>在文件中：{key}</translation>
    </message>
    <message>
        <source>In a game for two, an agent can play both sides, and so always has an opponent of its own strength. One network proposes moves, and predicts who will win.</source>
        <translation>在双人游戏中，智能体可以同时执双方，因此总有一个与自己实力相当的对手。同一个网络既提出走法，又预测谁会获胜。</translation>
    </message>
    <message>
        <source>In column &apos;{name}&apos;, {example} can be read in two ways, and is read as {number}. If that is wrong, write thousands as in 3142, and decimals as in 3.1420.</source>
        <translation>列“{name}”中的 {example} 有两种读法，现读作 {number}。如果不对，请把整数写成 3142，把小数写成 3.1420。</translation>
    </message>
    <message>
        <source>In nats, for actions from -1 to 1. Left empty, it is minus the number of actions.</source>
        <translation>以奈特为单位，按 -1 到 1 的动作计。留空时为动作个数的相反数。</translation>
    </message>
    <message>
        <source>In transformers, &apos;{model}&apos; generates from other probabilities than its forward pass gives, so it would not write what it was trained to. Choose another model.</source>
        <translation>在 transformers 中，“{model}”生成时所用的概率与其前向传播给出的不同，因此它写出的内容会与训练的不符。请选择其他模型。</translation>
    </message>
    <message>
        <source>In units of return: higher is more random.</source>
        <translation>以回报为单位：越高越随机。</translation>
    </message>
    <message>
        <source>In {file} the steps begin again from the start. Each pass is a run of its own.</source>
        <translation>{file} 中的步数从头重新开始。每一遍各为一次运行。</translation>
    </message>
    <message>
        <source>In {file} this run&apos;s last rows are empty under {name}, and were read as NaN. If it only ended early, delete those rows.</source>
        <translation>{file} 中此运行的最后几行在 {name} 下为空，已读作 NaN。如果它只是提前结束，请删除这些行。</translation>
    </message>
    <message>
        <source>In {file}, {count:,} points share their step with another. Each step has their mean.</source>
        <translation>{file} 中有 {count:,} 个点与其他点的步数相同。每一步取它们的均值。</translation>
    </message>
    <message>
        <source>Info</source>
        <translation>Info</translation>
    </message>
    <message>
        <source>Initial temperature (α)</source>
        <translation>初始温度（α）</translation>
    </message>
    <message>
        <source>Initial value</source>
        <translation>初始价值</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Install on {name} if need be, and train a little there</source>
        <translation>必要时在 {name} 上安装，并在那里试训一小段</translation>
    </message>
    <message>
        <source>Installing RL Workbench on {host}</source>
        <translation>正在 {host} 上安装 RL Workbench</translation>
    </message>
    <message>
        <source>Installing on {host}: {step}</source>
        <translation>正在 {host} 上安装：{step}</translation>
    </message>
    <message>
        <source>Interrupted</source>
        <translation>已中断</translation>
    </message>
    <message>
        <source>Is it ready to train?</source>
        <translation>可以开始训练了吗？</translation>
    </message>
    <message>
        <source>Is the trained model better?</source>
        <translation>训练后的模型更好吗？</translation>
    </message>
    <message>
        <source>It beats chance, but not clearly a rule that picks by length alone.</source>
        <translation>它胜过随机猜测，但没有明显胜过只看长度的规则。</translation>
    </message>
    <message>
        <source>It brings a score of its own, which says nothing of a model.</source>
        <translation>它自带得分，无法说明模型的好坏。</translation>
    </message>
    <message>
        <source>It can learn, but something holds it back.</source>
        <translation>它能学习，但受到了一些阻碍。</translation>
    </message>
    <message>
        <source>It clearly beats both chance and a rule that picks by length alone.</source>
        <translation>它明显胜过随机猜测和只看长度的规则。</translation>
    </message>
    <message>
        <source>It could not be followed on {host}: {cause}</source>
        <translation>无法跟踪它在 {host} 上的训练：{cause}</translation>
    </message>
    <message>
        <source>It could not be played.</source>
        <translation>无法播放。</translation>
    </message>
    <message>
        <source>It could read no answer in {share:.0%} of the responses that it judged.</source>
        <translation>在它评判的回复中，有 {share:.0%} 读不出答案。</translation>
    </message>
    <message>
        <source>It crashed.</source>
        <translation>它崩溃了。</translation>
    </message>
    <message>
        <source>It does not name its base model.</source>
        <translation>它没有指明基座模型。</translation>
    </message>
    <message>
        <source>It ended before its first step.</source>
        <translation>它在第一步之前就结束了。</translation>
    </message>
    <message>
        <source>It exited early.</source>
        <translation>它提前退出了。</translation>
    </message>
    <message>
        <source>It failed on {device}: {cause}. Close RL Workbench, and run: {command}</source>
        <translation>在 {device} 上失败：{cause}。请关闭 RL Workbench，然后运行：{command}</translation>
    </message>
    <message>
        <source>It fell into the hole, for a reward of {reward}.</source>
        <translation>它掉进冰洞，奖励为 {reward}。</translation>
    </message>
    <message>
        <source>It finished at step {step:,}, where {name} was {score:.4g} and had reached training.stop_at, {target:g}. That checkpoint is kept.</source>
        <translation>运行在第 {step:,} 步完成：此时 {name} 为 {score:.4g}，已达到 training.stop_at（{target:g}）。该检查点会被保留。</translation>
    </message>
    <message>
        <source>It has left the queue.</source>
        <translation>它已离开队列。</translation>
    </message>
    <message>
        <source>It has no usable rows.</source>
        <translation>它没有可用的行。</translation>
    </message>
    <message>
        <source>It hit the edge and stayed there, for a reward of {reward}.</source>
        <translation>它撞到边缘，留在原地，奖励为 {reward}。</translation>
    </message>
    <message>
        <source>It is NaN or infinite from here to the end.</source>
        <translation>从此处到结束，它一直是 NaN 或无穷大。</translation>
    </message>
    <message>
        <source>It is a total of the rows above it.</source>
        <translation>这是上面各行的合计。</translation>
    </message>
    <message>
        <source>It is empty.</source>
        <translation>它是空的。</translation>
    </message>
    <message>
        <source>It is in the queue.</source>
        <translation>它在队列中。</translation>
    </message>
    <message>
        <source>It is learning its training rows by heart, wrong labels included.</source>
        <translation>它在死记训练数据，连错误的标签也一并记住。</translation>
    </message>
    <message>
        <source>It is no longer there. Delete that folder here to use an earlier checkpoint.</source>
        <translation>它已不在那里。请删除本机上的这个文件夹，以使用更早的检查点。</translation>
    </message>
    <message>
        <source>It is often easier to show a task than to write a reward for it. Behaviour cloning treats an expert&apos;s steps as labelled examples, and trains a policy to give the expert&apos;s action in each of those states. It never looks at a reward. Supervised fine-tuning of a language model is the same method.</source>
        <translation>演示一项任务往往比为它写奖励更容易。行为克隆把专家的每一步当作带标签的样本，训练策略在这些状态下给出专家的动作。它从不看奖励。语言模型的监督微调用的是同一种方法。</translation>
    </message>
    <message>
        <source>It is ready to train.</source>
        <translation>可以开始训练。</translation>
    </message>
    <message>
        <source>It is unlikely to learn what you want, as it stands.</source>
        <translation>照现在的设置，它不太可能学到你想要的东西。</translation>
    </message>
    <message>
        <source>It learns only from differences within a group, so these groups teach nothing.</source>
        <translation>它只从组内的差异中学习，因此这些组教不了它什么。</translation>
    </message>
    <message>
        <source>It logs no whole loss, so loss/total is {sum}.</source>
        <translation>它没有记录总损失，因此 loss/total 为 {sum}。</translation>
    </message>
    <message>
        <source>It opens each conversation that has no system message, in training, evaluation, chat and export. Left out, a model from an earlier run keeps the one that it was trained with.</source>
        <translation>在训练、评估、对话和导出中，它放在每段没有系统消息的对话开头。不填时，来自先前运行的模型沿用训练时的系统提示词。</translation>
    </message>
    <message>
        <source>It ran out of memory. {advice}</source>
        <translation>内存不足。{advice}</translation>
    </message>
    <message>
        <source>It reached its score at step {step:,}. Enter a better score to stop at, or none.</source>
        <translation>它在第 {step:,} 步达到了目标分数。请输入更好的停止分数，或留空。</translation>
    </message>
    <message>
        <source>It reached the goal, for a reward of {reward}.</source>
        <translation>它到达终点，奖励为 {reward}。</translation>
    </message>
    <message>
        <source>It reached {state}, for a reward of {reward}.</source>
        <translation>它到达 {state}，奖励为 {reward}。</translation>
    </message>
    <message>
        <source>It rests on 1 seed, so it may be best by chance. Train it on at least {fewest}.</source>
        <translation>它只基于 1 个种子，可能只是碰巧最佳。请至少用 {fewest} 个种子训练。</translation>
    </message>
    <message>
        <source>It rests on {count} seeds, and is not clearly better than trial {number}.</source>
        <translation>它基于 {count} 个种子，并不明显优于试验 {number}。</translation>
    </message>
    <message>
        <source>It rests on {count} seeds, so it may be best by chance. Train it on at least {fewest}.</source>
        <translation>它只基于 {count} 个种子，可能只是碰巧最佳。请至少用 {fewest} 个种子训练。</translation>
    </message>
    <message>
        <source>It rests on {count} seeds.</source>
        <translation>它基于 {count} 个种子。</translation>
    </message>
    <message>
        <source>It rose from {start} to {best} by step {step:,}, then fell to {now}.</source>
        <translation>它从 {start} 升到第 {step:,} 步的 {best}，随后跌到 {now}。</translation>
    </message>
    <message>
        <source>It settled on one answer before it learnt when that answer is right. Responses to a prompt are now all tied, so it cannot recover, however many are sampled.</source>
        <translation>它还没学会这个答案何时正确，就固定在了这个答案上。同一提示的回复现在全部同分，所以无论采样多少都无法恢复。</translation>
    </message>
    <message>
        <source>It started without {names}, because the queue stores no secrets. If that matters, stop the run and resume it from a terminal that has them.</source>
        <translation>启动时缺少 {names}，因为队列不保存机密信息。如有影响，请停止此运行，再从设置了这些变量的终端恢复。</translation>
    </message>
    <message>
        <source>It takes no arguments.</source>
        <translation>它不接受任何参数。</translation>
    </message>
    <message>
        <source>It trained several policies. The main curves are those of {name}.</source>
        <translation>它训练了多个策略。主要曲线属于 {name}。</translation>
    </message>
    <message>
        <source>It trains on another machine, so nothing here was fitted to that one&apos;s memory.</source>
        <translation>它在另一台机器上训练，所以这里的设置没有按那台机器的内存调整。</translation>
    </message>
    <message>
        <source>It trains on given text and samples none, so there is no advantage.</source>
        <translation>它在给定文本上训练，不做采样，因此没有优势。</translation>
    </message>
    <message>
        <source>It trains on the CPU. {cause}</source>
        <translation>将在 CPU 上训练。{cause}</translation>
    </message>
    <message>
        <source>It was cut off, so it counts as no answer.</source>
        <translation>回复被截断，因此视为没有作答。</translation>
    </message>
    <message>
        <source>It was removed there while it came. Choose another one.</source>
        <translation>它在传输期间被删除了。请选择另一个。</translation>
    </message>
    <message>
        <source>It was tried in one process, so the run itself should be quicker.</source>
        <translation>这是在一个进程中试的，所以实际运行应当更快。</translation>
    </message>
    <message>
        <source>It was tried on this machine, so the times are not those of the host.</source>
        <translation>这是在本机上试的，所以时间与主机上的不同。</translation>
    </message>
    <message>
        <source>It was {loss:.4f} after {step:,} updates. Guessing scores 0.6931.</source>
        <translation>{step:,} 次更新后为 {loss:.4f}。随机猜测为 0.6931。</translation>
    </message>
    <message>
        <source>It went from {loss} to NaN or infinity.</source>
        <translation>它从 {loss} 变成了 NaN 或无穷大。</translation>
    </message>
    <message>
        <source>Iterations that find the natural gradient.</source>
        <translation>求自然梯度的迭代次数。</translation>
    </message>
    <message>
        <source>Its KL is per token, so kl/reference is that times the mean length of a response.</source>
        <translation>它的 KL 按词元计，因此 kl/reference 是该值乘以回复的平均长度。</translation>
    </message>
    <message>
        <source>Its cross-entropy; ln 2 when it can only guess.</source>
        <translation>它的交叉熵；只能靠猜时为 ln 2。</translation>
    </message>
    <message>
        <source>Its curves are within {difference:.2%} of the CPU&apos;s.</source>
        <translation>其曲线与 CPU 的结果相差不超过 {difference:.2%}。</translation>
    </message>
    <message>
        <source>Its first value was NaN or infinite.</source>
        <translation>它的第一个值就是 NaN 或无穷大。</translation>
    </message>
    <message>
        <source>Its folder on {host} has been removed.</source>
        <translation>它在 {host} 上的文件夹已被删除。</translation>
    </message>
    <message>
        <source>Its folder was removed.</source>
        <translation>它的文件夹已被删除。</translation>
    </message>
    <message>
        <source>Its held-out pairs, or another dataset</source>
        <translation>它的留出数据对，或另一个数据集</translation>
    </message>
    <message>
        <source>Its loss was {trained} on training rows and {held_out} on held-out ones, whose best was {least} at step {best:,}.</source>
        <translation>训练行上的损失为 {trained}，留出行上为 {held_out}；后者在第 {best:,} 步最好，为 {least}。</translation>
    </message>
    <message>
        <source>Its process was lost</source>
        <translation>它的进程丢失了</translation>
    </message>
    <message>
        <source>Its responses and scores cannot be restored.</source>
        <translation>其回复和得分无法恢复。</translation>
    </message>
    <message>
        <source>Its worker on the cluster was lost</source>
        <translation>它在集群上的工作节点丢失了</translation>
    </message>
    <message>
        <source>Its {metric} differs from the CPU&apos;s by {difference:.1%}.</source>
        <translation>其 {metric} 与 CPU 的结果相差 {difference:.1%}。</translation>
    </message>
    <message>
        <source>Its {metric} is missing or not finite.</source>
        <translation>其 {metric} 缺失或不是有限值。</translation>
    </message>
    <message>
        <source>JSON Lines (*.jsonl)</source>
        <translation>JSON Lines (*.jsonl)</translation>
    </message>
    <message>
        <source>Jobs train on the cluster at {address}.</source>
        <translation>任务在 {address} 的集群上训练。</translation>
    </message>
    <message>
        <source>Jobs train on the cluster at {address}. Cores: {cores}. GPUs: {gpus}.</source>
        <translation>任务在 {address} 的集群上训练。核心：{cores}。GPU：{gpus}。</translation>
    </message>
    <message>
        <source>Jobs train on this machine. Cores: {cores}. GPUs: {gpus}.</source>
        <translation>任务在本机训练。核心：{cores}。GPU：{gpus}。</translation>
    </message>
    <message>
        <source>Judge more</source>
        <translation>继续评判</translation>
    </message>
    <message>
        <source>Judge them yourself</source>
        <translation>亲自评判</translation>
    </message>
    <message>
        <source>Judge&apos;s address</source>
        <translation>评判的地址</translation>
    </message>
    <message>
        <source>Judge&apos;s score</source>
        <translation>评判分</translation>
    </message>
    <message>
        <source>Judge&apos;s temperature</source>
        <translation>评判的温度</translation>
    </message>
    <message>
        <source>KL</source>
        <translation>KL</translation>
    </message>
    <message>
        <source>KL between the policy before and after an update.</source>
        <translation>一次更新前后策略之间的 KL。</translation>
    </message>
    <message>
        <source>KL coefficient</source>
        <translation>KL 系数</translation>
    </message>
    <message>
        <source>KL control</source>
        <translation>KL 控制</translation>
    </message>
    <message>
        <source>KL from reference</source>
        <translation>相对参考模型的 KL</translation>
    </message>
    <message>
        <source>KL from the frozen model, summed over a held-out response.</source>
        <translation>相对冻结模型的 KL，在一条留出回复上求和。</translation>
    </message>
    <message>
        <source>KL from the frozen model, summed over a response.</source>
        <translation>相对冻结模型的 KL，在一条回复上求和。</translation>
    </message>
    <message>
        <source>KL from the reference reached {kl} nats for a response, past a limit of {limit}.</source>
        <translation>每条回复相对参考模型的 KL 达到 {kl} 奈特，超过了 {limit} 的界限。</translation>
    </message>
    <message>
        <source>KL horizon</source>
        <translation>KL 调节跨度</translation>
    </message>
    <message>
        <source>KL is negative</source>
        <translation>KL 为负</translation>
    </message>
    <message>
        <source>KL is running away</source>
        <translation>KL 正在失控</translation>
    </message>
    <message>
        <source>KL limit</source>
        <translation>KL 上限</translation>
    </message>
    <message>
        <source>KL penalty</source>
        <translation>KL 惩罚</translation>
    </message>
    <message>
        <source>KL per update</source>
        <translation>每次更新的 KL</translation>
    </message>
    <message>
        <source>KL target</source>
        <translation>KL 目标</translation>
    </message>
    <message>
        <source>KTO</source>
        <translation>KTO</translation>
    </message>
    <message>
        <source>KTO estimates its KL by giving each prompt another row&apos;s answer, so it needs at least 2. To save memory, raise training.gradient_accumulation.</source>
        <translation>KTO 通过给每个提示配上另一行的回答来估计 KL，因此至少需要 2。要节省内存，请调高 training.gradient_accumulation。</translation>
    </message>
    <message>
        <source>KTO reads the reference only at the given tokens. Token reward shows that log-ratio.</source>
        <translation>KTO 只在给定的词元处读取参考模型。“词元奖励”显示的就是该对数比。</translation>
    </message>
    <message>
        <source>KTO&apos;s reference point</source>
        <translation>KTO 的参考点</translation>
    </message>
    <message>
        <source>Kahneman-Tversky optimisation learns from single answers that are labelled good or bad, such as thumbs up and down. It makes good answers likelier and bad ones less so, relative to a frozen reference. The loss starts near 0.5, and the reward curve is the margin of good answers over bad ones.</source>
        <translation>卡尼曼-特沃斯基优化从标有好或差的单个回答中学习，例如点赞和点踩。相对于冻结的参考模型，它让好回答更可能出现，差回答更不可能出现。损失从 0.5 左右开始，奖励曲线是好回答领先差回答的差值。</translation>
    </message>
    <message>
        <source>Keep the queue</source>
        <translation>保留队列</translation>
    </message>
    <message>
        <source>Key&apos;s variable</source>
        <translation>密钥的变量</translation>
    </message>
    <message>
        <source>Keys: {keys}</source>
        <translation>按键：{keys}</translation>
    </message>
    <message>
        <source>Keywords</source>
        <translation>关键词</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>LSTM size</source>
        <translation>LSTM 大小</translation>
    </message>
    <message>
        <source>Label</source>
        <translation>标签</translation>
    </message>
    <message>
        <source>Label smoothing</source>
        <translation>标签平滑</translation>
    </message>
    <message>
        <source>Labelled good</source>
        <translation>标为好</translation>
    </message>
    <message>
        <source>Language model</source>
        <translation>语言模型</translation>
    </message>
    <message>
        <source>Language models train in {precision}.</source>
        <translation>语言模型以 {precision} 训练。</translation>
    </message>
    <message>
        <source>Large spaces get a wider network, smaller steps and a longer run.</source>
        <translation>较大的空间使用更宽的网络、更小的步长和更长的运行。</translation>
    </message>
    <message>
        <source>Large spaces get larger batches and a longer run.</source>
        <translation>较大的空间使用更大的批量和更长的运行。</translation>
    </message>
    <message>
        <source>Large spaces get smaller steps and a longer run.</source>
        <translation>较大的空间使用更小的步长和更长的运行。</translation>
    </message>
    <message>
        <source>Large spaces get the settings that the Zoo has for MuJoCo.</source>
        <translation>较大的空间使用 Zoo 的 MuJoCo 设置。</translation>
    </message>
    <message>
        <source>Large, 0.3</source>
        <translation>大，0.3</translation>
    </message>
    <message>
        <source>Last good checkpoint</source>
        <translation>最后一个良好的检查点</translation>
    </message>
    <message>
        <source>Last good checkpoint: step {step:,}</source>
        <translation>最后一个良好的检查点：第 {step:,} 步</translation>
    </message>
    <message>
        <source>Last: step {step:,}</source>
        <translation>最后：第 {step:,} 步</translation>
    </message>
    <message>
        <source>Latest</source>
        <translation>最新</translation>
    </message>
    <message>
        <source>Latest checkpoint</source>
        <translation>最新检查点</translation>
    </message>
    <message>
        <source>Learn a reward from preference pairs, and use it to score responses.</source>
        <translation>从偏好数据对中学习奖励，并用它给回复打分。</translation>
    </message>
    <message>
        <source>Learn a score for helpfulness from pairs of answers, for PPO or GRPO to use as their reward.</source>
        <translation>从成对的回答中学习“有用程度”的分数，供 PPO 或 GRPO 用作奖励。</translation>
    </message>
    <message>
        <source>Learn the temperature</source>
        <translation>学习温度</translation>
    </message>
    <message>
        <source>Learned baseline</source>
        <translation>学到的基线</translation>
    </message>
    <message>
        <source>Learning rate</source>
        <translation>学习率</translation>
    </message>
    <message>
        <source>Learning rate α</source>
        <translation>学习率 α</translation>
    </message>
    <message>
        <source>Learning-rate schedule</source>
        <translation>学习率调度</translation>
    </message>
    <message>
        <source>Leave out the rows whose prompts are in any of the models&apos; training data.</source>
        <translation>排除提示出现在任一模型训练数据中的行。</translation>
    </message>
    <message>
        <source>Leave running</source>
        <translation>保持运行</translation>
    </message>
    <message>
        <source>Left answer</source>
        <translation>左侧回答</translation>
    </message>
    <message>
        <source>Left empty, it is the experiment&apos;s own dataset.</source>
        <translation>留空则使用本实验自己的数据集。</translation>
    </message>
    <message>
        <source>Left out</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>Length bias</source>
        <translation>长度偏差</translation>
    </message>
    <message>
        <source>Lessons</source>
        <translation>专题</translation>
    </message>
    <message>
        <source>Let a verifier look for an answer in a cut-off response. Otherwise it counts as no answer.</source>
        <translation>允许验证器在被截断的回复中寻找答案。否则视为没有作答。</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Linear and cosine bring the learning rate down to 0 by the last step.</source>
        <translation>linear 和 cosine 会在最后一步把学习率降到 0。</translation>
    </message>
    <message>
        <source>Linear and cosine narrow the range to 0 by the last step.</source>
        <translation>linear 和 cosine 会在最后一步把范围缩到 0。</translation>
    </message>
    <message>
        <source>Lines</source>
        <translation>消行数</translation>
    </message>
    <message>
        <source>LoRA</source>
        <translation>LoRA</translation>
    </message>
    <message>
        <source>LoRA alpha</source>
        <translation>LoRA alpha</translation>
    </message>
    <message>
        <source>LoRA cannot adapt this model: {cause}. Turn it off, or choose another model.</source>
        <translation>LoRA 无法适配此模型：{cause}。请关闭它，或选择其他模型。</translation>
    </message>
    <message>
        <source>LoRA or a smaller model</source>
        <translation>LoRA 或更小的模型</translation>
    </message>
    <message>
        <source>LoRA rank</source>
        <translation>LoRA 秩</translation>
    </message>
    <message>
        <source>LoRA target modules</source>
        <translation>LoRA 目标模块</translation>
    </message>
    <message>
        <source>Load it again</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>Load this environment</source>
        <translation>加载此环境</translation>
    </message>
    <message>
        <source>Loaded again, the export does not give the checkpoint&apos;s outputs (off by {distance:.2g}), so it was removed. If the run diverged, export an earlier checkpoint.</source>
        <translation>重新加载后，导出的模型与检查点的输出不一致（相差 {distance:.2g}），因此已删除。如果训练已发散，请导出更早的检查点。</translation>
    </message>
    <message>
        <source>Loading the agent…</source>
        <translation>正在加载智能体…</translation>
    </message>
    <message>
        <source>Loading the model</source>
        <translation>正在加载模型</translation>
    </message>
    <message>
        <source>Loading the models…</source>
        <translation>正在加载模型…</translation>
    </message>
    <message>
        <source>Loading the model…</source>
        <translation>正在加载模型…</translation>
    </message>
    <message>
        <source>Loading the reward</source>
        <translation>正在加载奖励</translation>
    </message>
    <message>
        <source>Loading the reward model</source>
        <translation>正在加载奖励模型</translation>
    </message>
    <message>
        <source>Loading the tokenizer…</source>
        <translation>正在加载分词器…</translation>
    </message>
    <message>
        <source>Loading the tools</source>
        <translation>正在加载工具</translation>
    </message>
    <message>
        <source>Loading {letter}: {model}</source>
        <translation>正在加载 {letter}：{model}</translation>
    </message>
    <message>
        <source>Loading…</source>
        <translation>正在加载…</translation>
    </message>
    <message>
        <source>Local judge</source>
        <translation>本地评判</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>Log files…</source>
        <translation>日志文件…</translation>
    </message>
    <message>
        <source>Log-probability</source>
        <translation>对数概率</translation>
    </message>
    <message>
        <source>Logarithmic scale</source>
        <translation>对数坐标</translation>
    </message>
    <message>
        <source>Logits are divided by this, alike for sampling and for scoring.</source>
        <translation>Logits 会除以此值，采样和计分时一致。</translation>
    </message>
    <message>
        <source>Longer gradients are scaled down to this length. 0 sets no limit.</source>
        <translation>更长的梯度会被缩放到此长度。0 表示不限。</translation>
    </message>
    <message>
        <source>Longer studies</source>
        <translation>较长的研究</translation>
    </message>
    <message>
        <source>Look at Held-out accuracy, on pairs that neither model trained on. Both start at chance, and in this small world even 20 pairs beat always choosing by length, which scores 0.64. Then look at Held-out loss, which starts at ln 2 and also counts how sure a model is. With 320 pairs it falls much further. Real preferences are noisier than these, and need many more pairs.</source>
        <translation>看“留出准确率”，它用的是两个模型都没训练过的偏好对。两者都从随机水平开始；在这个小世界里，即使只有 20 对，也胜过总是按长度选择（得分 0.64）。再看“留出损失”，它从 ln 2 开始，还反映模型有多确信。有 320 对时它下降得多得多。真实的偏好比这里的噪声更大，需要多得多的偏好对。</translation>
    </message>
    <message>
        <source>Look at Held-out accuracy: both variants soon rank almost every unseen pair rightly, so it cannot tell them apart. Then look at KL from reference. With the low β, the model ends several times further from where it began, for no gain in accuracy.</source>
        <translation>看“留出准确率”：两个变体很快就能把几乎所有没见过的偏好对排对，所以它分不出两者。再看“相对参考模型的 KL”。β 低时，模型最终离起点要远上几倍，准确率却没有提高。</translation>
    </message>
    <message>
        <source>Look at Loss, on a log scale: with 10 episodes it is far lower, because so few steps are easy to memorise. Then look at Success rate, on fresh episodes. The clone with the lower loss fails most of them, and the one that saw 500 episodes succeeds in most. To judge a clone, let it play.</source>
        <translation>用对数坐标看“损失”：只有 10 个回合时它低得多，因为这么少的步骤很容易记住。再看新回合上的“成功率”。损失更低的克隆在多数回合中失败，而看过 500 个回合的克隆在多数回合中成功。要评判一个克隆，就让它去玩。</translation>
    </message>
    <message>
        <source>Look at Reward, where each network plays alone, with no search. The one that learned from a search pulls ahead, so search makes better examples. Then look at Score, where that variant also searches as it plays: it gets to its best sooner still. Even perfect play does not score 1, because one opponent draws most of its games. A step is one move, and a searched move takes more computing.</source>
        <translation>看“奖励”，这里每个网络都独自下棋，不用搜索。向搜索学习的那个逐渐领先，可见搜索提供了更好的样本。再看“评分”，这里该变体下棋时也用搜索：它更早达到最好水平。即使下得完美也得不到 1，因为有一个对手多数时候能下成和棋。一步就是一手棋，而带搜索的一手需要更多计算。</translation>
    </message>
    <message>
        <source>Look at Reward, which is earned while exploring. Q-learning walks along the edge, where a random move can be a fall, and stays near -50. SARSA keeps away from the edge, and earns about -22. Then look at Evaluation length, which has no random moves: Q-learning takes the shortest path, of 13 steps, and SARSA a longer one. Which is better depends on whether the falls during training matter to you.</source>
        <translation>看“奖励”，它是边探索边得到的。Q-learning 贴着崖边走，一个随机动作就可能掉下去，所以停在 -50 附近。SARSA 远离崖边，得到约 -22。再看“评估回合长度”，评估中没有随机动作：Q-learning 走 13 步的最短路径，SARSA 走更长的路。哪个更好，取决于你是否在意训练中的坠落。</translation>
    </message>
    <message>
        <source>Look at Reward: it rises in both variants, so it gives no warning. Then look at KL from reference, on a log scale. With the penalty it ends near 4 nats, and without it the model moves many times further. The Judge&apos;s score shows the cost: it rises with the penalty, and ends far lower without. Open the runs in Compare, and read their answers under Behaviour.</source>
        <translation>看“奖励”：两个变体的都在上升，所以它不会给出任何警告。再用对数坐标看“相对参考模型的 KL”。有惩罚时它最终约为 4 奈特，没有惩罚时模型偏离的距离要大许多倍。“评判分”显示了代价：有惩罚时它上升，没有惩罚时最终低得多。在“比较”中打开这些运行，在“行为”下阅读它们的回答。</translation>
    </message>
    <message>
        <source>Look at Reward: the small rate learns steadily but slowly, and the medium one comes near the maximum of 500. Then look at Entropy, which measures how undecided the policy is. With the large rate it falls to almost 0 at once. That policy has stopped trying other actions, and its Reward stays low to the end.</source>
        <translation>看“奖励”：小学习率学得稳但很慢，中等学习率接近上限 500。再看“熵”，它衡量策略有多犹豫。学习率大时，熵立刻降到几乎为 0。这个策略不再尝试别的动作，它的“奖励”直到最后都很低。</translation>
    </message>
    <message>
        <source>Look on the hub</source>
        <translation>到 Hub 上查找</translation>
    </message>
    <message>
        <source>Look-up agent with a search tool</source>
        <translation>带搜索工具的查询智能体</translation>
    </message>
    <message>
        <source>Looking at the task…</source>
        <translation>正在查看任务…</translation>
    </message>
    <message>
        <source>Looking for {name}</source>
        <translation>正在查找 {name}</translation>
    </message>
    <message>
        <source>Loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>Loss averaging</source>
        <translation>损失平均方式</translation>
    </message>
    <message>
        <source>Low β, 0.02</source>
        <translation>低 β，0.02</translation>
    </message>
    <message>
        <source>Lower is better.</source>
        <translation>越低越好。</translation>
    </message>
    <message>
        <source>Lower the KL limit.</source>
        <translation>降低 KL 上限。</translation>
    </message>
    <message>
        <source>Lower the batch size, or use a smaller model.</source>
        <translation>请减小批大小，或使用更小的模型。</translation>
    </message>
    <message>
        <source>Lower the learning rate, and check the rewards and inputs.</source>
        <translation>降低学习率，并检查奖励和输入。</translation>
    </message>
    <message>
        <source>Lower the learning rate, and let it fall over the run.</source>
        <translation>降低学习率，并让它随训练逐渐下降。</translation>
    </message>
    <message>
        <source>Lower the learning rate.</source>
        <translation>降低学习率。</translation>
    </message>
    <message>
        <source>Lower {sizes}, or give the queue fewer cores.</source>
        <translation>请降低 {sizes}，或减少队列可用的核心数。</translation>
    </message>
    <message>
        <source>LunarLander with PPO</source>
        <translation>用 PPO 训练 LunarLander</translation>
    </message>
    <message>
        <source>Machine</source>
        <translation>机器</translation>
    </message>
    <message>
        <source>Make fewer passes over each batch.</source>
        <translation>减少每批数据的训练轮数。</translation>
    </message>
    <message>
        <source>Make room, or set WORKBENCH_HOME to a folder on a larger disk.</source>
        <translation>请腾出空间，或将 WORKBENCH_HOME 设为更大磁盘上的文件夹。</translation>
    </message>
    <message>
        <source>Make them one group, as runs that differ only in seed</source>
        <translation>把它们合为一组，视为只有种子不同的运行</translation>
    </message>
    <message>
        <source>Making {title} failed with {kind}: {error}. Check {suspect}.</source>
        <translation>创建 {title} 时出现 {kind}：{error}。请检查{suspect}。</translation>
    </message>
    <message>
        <source>Map of values and greedy actions</source>
        <translation>价值与贪心动作图</translation>
    </message>
    <message>
        <source>Margin</source>
        <translation>差值</translation>
    </message>
    <message>
        <source>Margins</source>
        <translation>差值</translation>
    </message>
    <message>
        <source>Match</source>
        <translation>匹配方式</translation>
    </message>
    <message>
        <source>Max gradient norm</source>
        <translation>梯度上限</translation>
    </message>
    <message>
        <source>Max held-out rows</source>
        <translation>最多留出行数</translation>
    </message>
    <message>
        <source>Max new tokens</source>
        <translation>最大新词元数</translation>
    </message>
    <message>
        <source>Max rows</source>
        <translation>最大行数</translation>
    </message>
    <message>
        <source>Max turns</source>
        <translation>最多轮次</translation>
    </message>
    <message>
        <source>Maximum length</source>
        <translation>最大长度</translation>
    </message>
    <message>
        <source>May not fit</source>
        <translation>内存可能不够</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>均值</translation>
    </message>
    <message>
        <source>Mean length of the evaluation&apos;s episodes.</source>
        <translation>评估回合的平均长度。</translation>
    </message>
    <message>
        <source>Mean length of the training episodes that just ended.</source>
        <translation>刚结束的训练回合的平均长度。</translation>
    </message>
    <message>
        <source>Mean margin</source>
        <translation>平均差值</translation>
    </message>
    <message>
        <source>Mean return of the demonstrations.</source>
        <translation>示范的平均回报。</translation>
    </message>
    <message>
        <source>Mean return on fresh episodes.</source>
        <translation>新回合上的平均回报。</translation>
    </message>
    <message>
        <source>Mean reward</source>
        <translation>平均奖励</translation>
    </message>
    <message>
        <source>Mean reward on held-out rows.</source>
        <translation>留出行上的平均奖励。</translation>
    </message>
    <message>
        <source>Mean score</source>
        <translation>平均分</translation>
    </message>
    <message>
        <source>Mean score of cheap tricks</source>
        <translation>取巧回复的平均得分</translation>
    </message>
    <message>
        <source>Measure KL every</source>
        <translation>KL 测量间隔</translation>
    </message>
    <message>
        <source>Measured</source>
        <translation>测量结果</translation>
    </message>
    <message>
        <source>Measuring the rows&apos; lengths</source>
        <translation>正在测量各行的长度</translation>
    </message>
    <message>
        <source>Median</source>
        <translation>中位数</translation>
    </message>
    <message>
        <source>Median {median:,} · 95% within {most:,} · longest {longest:,}.</source>
        <translation>中位数 {median:,} · 95% 不超过 {most:,} · 最长 {longest:,}。</translation>
    </message>
    <message>
        <source>Medium, 0.003</source>
        <translation>中，0.003</translation>
    </message>
    <message>
        <source>Megabytes of disk for the best, worst and typical samples of each update, token by token. When they are full, updates are kept further apart. 0 records nothing.</source>
        <translation>用于逐词元记录每次更新中最好、最差和典型样本的磁盘空间（MB）。写满后，保留的更新间隔会变大。0 表示不记录。</translation>
    </message>
    <message>
        <source>Megabytes of memory for each program.</source>
        <translation>每个程序可用的内存（MB）。</translation>
    </message>
    <message>
        <source>Memory limit</source>
        <translation>内存上限</translation>
    </message>
    <message>
        <source>Memory on {device}</source>
        <translation>{device} 的内存</translation>
    </message>
    <message>
        <source>Messages</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Method</source>
        <translation>方法</translation>
    </message>
    <message>
        <source>Metric</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>Metrics</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>Minibatch size</source>
        <translation>小批量大小</translation>
    </message>
    <message>
        <source>Minibatches in each update.</source>
        <translation>每次更新的小批量个数。</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Model at the address</source>
        <translation>该地址上的模型</translation>
    </message>
    <message>
        <source>Model to train</source>
        <translation>要训练的模型</translation>
    </message>
    <message>
        <source>Model {name}</source>
        <translation>模型 {name}</translation>
    </message>
    <message>
        <source>Model&apos;s checkpoint</source>
        <translation>模型的检查点</translation>
    </message>
    <message>
        <source>Models</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Models on a dataset</source>
        <translation>在数据集上评估模型</translation>
    </message>
    <message>
        <source>Models to compare</source>
        <translation>要比较的模型</translation>
    </message>
    <message>
        <source>Monitor</source>
        <translation>监控</translation>
    </message>
    <message>
        <source>Monte Carlo</source>
        <translation>蒙特卡洛</translation>
    </message>
    <message>
        <source>Monte Carlo against TD</source>
        <translation>蒙特卡洛与 TD</translation>
    </message>
    <message>
        <source>More SFT</source>
        <translation>继续 SFT</translation>
    </message>
    <message>
        <source>More rows give a narrower interval and a slower evaluation.</source>
        <translation>行数越多，区间越窄，评估越慢。</translation>
    </message>
    <message>
        <source>Move α so that the entropy stays near its target.</source>
        <translation>调整 α，使熵保持在目标附近。</translation>
    </message>
    <message>
        <source>MuJoCo found no OpenGL to draw with. Training does not need it. For pictures without a display, install the system package libosmesa6, or set MUJOCO_GL=egl on a machine with a GPU.</source>
        <translation>MuJoCo 找不到可用于绘图的 OpenGL。训练不需要它。若要在没有显示器时得到画面，请安装系统软件包 libosmesa6，或在有 GPU 的机器上设置 MUJOCO_GL=egl。</translation>
    </message>
    <message>
        <source>Multiply the score by the share of steps left to the policy (linear), its square or its root, or by 0.9 for each step that is left (discount).</source>
        <translation>把分数乘以留给策略的步骤比例（linear）、其平方或平方根，或每剩一步乘 0.9（discount）。</translation>
    </message>
    <message>
        <source>NVIDIA&apos;s driver does not answer ({error}). Restart the machine, or install the driver again.</source>
        <translation>NVIDIA 驱动没有响应（{error}）。请重启机器，或重新安装驱动。</translation>
    </message>
    <message>
        <source>NVIDIA&apos;s driver {driver}, with {cards}.</source>
        <translation>NVIDIA 驱动 {driver}，显卡为 {cards}。</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Name between 1 and {most} models.</source>
        <translation>请指定 1 到 {most} 个模型。</translation>
    </message>
    <message>
        <source>Name the function as file.py:name or module:name.</source>
        <translation>请把函数写成 file.py:name 或 module:name。</translation>
    </message>
    <message>
        <source>Narrow the clip range.</source>
        <translation>缩小裁剪范围。</translation>
    </message>
    <message>
        <source>Neither</source>
        <translation>两者皆无</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>网络</translation>
    </message>
    <message>
        <source>New conversation</source>
        <translation>新对话</translation>
    </message>
    <message>
        <source>New experiment</source>
        <translation>新建实验</translation>
    </message>
    <message>
        <source>New runs: {count:,}.</source>
        <translation>新增运行：{count:,}。</translation>
    </message>
    <message>
        <source>New test</source>
        <translation>新测试</translation>
    </message>
    <message>
        <source>Next in the queue, waiting for a GPU</source>
        <translation>队列中的下一个，正在等待 GPU</translation>
    </message>
    <message>
        <source>Next in the queue, waiting for free cores</source>
        <translation>队列中的下一个，正在等待空闲核心</translation>
    </message>
    <message>
        <source>Next in the queue, waiting for the cluster</source>
        <translation>队列中的下一个，正在等待集群</translation>
    </message>
    <message>
        <source>Next lesson</source>
        <translation>下一课</translation>
    </message>
    <message>
        <source>No KL penalty</source>
        <translation>无 KL 惩罚</translation>
    </message>
    <message>
        <source>No Python</source>
        <translation>没有 Python</translation>
    </message>
    <message>
        <source>No attempt does better than another, so there is nothing to learn from.</source>
        <translation>没有哪次尝试比别的更好，所以无从学起。</translation>
    </message>
    <message>
        <source>No baseline</source>
        <translation>无基线</translation>
    </message>
    <message>
        <source>No broken, empty or repeated rows.</source>
        <translation>没有损坏、空白或重复的行。</translation>
    </message>
    <message>
        <source>No chat template is in use, so the system prompt and a blank line go ahead of each prompt. Write them yourself when you use an export of this model in other tools.</source>
        <translation>未使用对话模板，因此系统提示词和一个空行会放在每个提示之前。在其他工具中使用此模型的导出时，请自行加上它们。</translation>
    </message>
    <message>
        <source>No chat template is in use, so {names} has no effect.</source>
        <translation>未使用对话模板，因此 {names} 不起作用。</translation>
    </message>
    <message>
        <source>No clock</source>
        <translation>不计时</translation>
    </message>
    <message>
        <source>No demonstrations are named, so PPO first trains an expert, with its recommended settings.</source>
        <translation>没有指定示范，所以先用 PPO 及其推荐设置训练一个专家。</translation>
    </message>
    <message>
        <source>No estimate</source>
        <translation>无法估算</translation>
    </message>
    <message>
        <source>No other run</source>
        <translation>不选其他运行</translation>
    </message>
    <message>
        <source>No pair is judged yet.</source>
        <translation>还没有评判任何一对。</translation>
    </message>
    <message>
        <source>No preview</source>
        <translation>无预览</translation>
    </message>
    <message>
        <source>No redirect is followed. If you trust that address, give it as url.</source>
        <translation>不会跟随重定向。如果你信任该地址，请把它设为 url。</translation>
    </message>
    <message>
        <source>No replay</source>
        <translation>无回放</translation>
    </message>
    <message>
        <source>No reward</source>
        <translation>无奖励</translation>
    </message>
    <message>
        <source>No reward is named, and the rows hold no short answers to check responses by. Name one, such as llm-judge, code, a reward-model run or your own function.</source>
        <translation>未指定奖励，而这些行也没有可用来核对回复的简短答案。请指定一个奖励，例如 llm-judge、code、奖励模型运行或你自己的函数。</translation>
    </message>
    <message>
        <source>No reward is set, and the rows of {dataset} hold no short answers or tests to check responses by. Set task.reward to your own function, a classifier or a reward model, or add a reward_model stage. If a column does hold answers, name it in task.columns as answer.</source>
        <translation>未设置奖励，且 {dataset} 的行中没有可用于检查回复的简短答案或测试。请把 task.reward 设为你自己的函数、分类器或奖励模型，或添加 reward_model 阶段。如果某一列确实包含答案，请在 task.columns 中把它指定为 answer。</translation>
    </message>
    <message>
        <source>No reward was named, so the run&apos;s own is used.</source>
        <translation>未指定奖励，因此使用该运行自己的奖励。</translation>
    </message>
    <message>
        <source>No reward was set, so the reward is {kind}, which suits the dataset&apos;s rows.</source>
        <translation>未设置奖励，因此使用适合该数据集的奖励 {kind}。</translation>
    </message>
    <message>
        <source>No row can be scored. {named}</source>
        <translation>没有可评分的行。{named}</translation>
    </message>
    <message>
        <source>No row is usable. {cure}, and see why rows are left out.</source>
        <translation>没有可用的行。{cure}，并查看各行被排除的原因。</translation>
    </message>
    <message>
        <source>No run has a score yet.</source>
        <translation>还没有任何运行有得分。</translation>
    </message>
    <message>
        <source>No runs yet</source>
        <translation>还没有运行</translation>
    </message>
    <message>
        <source>No single task shows a clear difference.</source>
        <translation>没有哪个单独的任务显示出明显差别。</translation>
    </message>
    <message>
        <source>No state of CartPole is worth more than 100 at this discount. Look at Value, on a log scale. Without a target network, each update raises the very values that the next one aims at, so they run away to many thousands, and Reward falls below that of random play. With one, they rise steadily. Without replay the values stay sane, but the network sees only its last 32 steps, which are all alike, so its Reward rises later and is lower over the run.</source>
        <translation>在这个折扣下，CartPole 没有哪个状态的价值超过 100。用对数坐标看“价值”。没有目标网络时，每次更新都会抬高下一次更新所追的目标，价值因此飙升到好几千，“奖励”比随机行动还低。有目标网络时，价值稳步上升。没有回放时价值仍然合理，但网络只能看到最近 32 步，而它们彼此相似，所以“奖励”上升得更晚，整体也更低。</translation>
    </message>
    <message>
        <source>No sweeps yet</source>
        <translation>还没有参数扫描</translation>
    </message>
    <message>
        <source>No tags</source>
        <translation>无标签</translation>
    </message>
    <message>
        <source>No target network</source>
        <translation>无目标网络</translation>
    </message>
    <message>
        <source>No tokenizer</source>
        <translation>没有分词器</translation>
    </message>
    <message>
        <source>No trial finished.</source>
        <translation>没有试验完成。</translation>
    </message>
    <message>
        <source>No trial has finished yet.</source>
        <translation>还没有试验完成。</translation>
    </message>
    <message>
        <source>No tuned settings are known for this environment, so these follow from its spaces. A falling learning rate averages out whatever is random.</source>
        <translation>这个环境没有已知的调优设置，所以这些设置根据它的空间得出。逐渐下降的学习率可以平均掉随机性。</translation>
    </message>
    <message>
        <source>No tuned settings are known for this environment, so these follow from its spaces. Observations and rewards are normalised, so that their scales do not matter.</source>
        <translation>这个环境没有已知的调优设置，所以这些设置根据它的空间得出。观测和奖励都做了归一化，因此它们的量级无关紧要。</translation>
    </message>
    <message>
        <source>No tuned settings are known for this environment, so these follow from its spaces. Small spaces need only a small network, and it learns from every step.</source>
        <translation>这个环境没有已知的调优设置，所以这些设置根据它的空间得出。较小的空间只需要小网络，它从每一步中学习。</translation>
    </message>
    <message>
        <source>No update is recorded</source>
        <translation>没有记录任何更新</translation>
    </message>
    <message>
        <source>No update moves the policy further than this.</source>
        <translation>任何一次更新都不会让策略移动得比这更远。</translation>
    </message>
    <message>
        <source>No update yet</source>
        <translation>尚未更新</translation>
    </message>
    <message>
        <source>None of these models is a run with held-out rows. Name a dataset.</source>
        <translation>这些模型都不是带有留出行的运行。请指定数据集。</translation>
    </message>
    <message>
        <source>Normal</source>
        <translation>正常</translation>
    </message>
    <message>
        <source>Normalise advantages</source>
        <translation>优势归一化</translation>
    </message>
    <message>
        <source>Normalise observations</source>
        <translation>观测归一化</translation>
    </message>
    <message>
        <source>Normalise returns</source>
        <translation>回报归一化</translation>
    </message>
    <message>
        <source>Normalise rewards</source>
        <translation>奖励归一化</translation>
    </message>
    <message>
        <source>NormalizeObservation keeps its statistics outside the network. Evaluation and playback use those of training, but an export only lists them. With algorithm.normalise_observations in its place, the export is complete.</source>
        <translation>NormalizeObservation 的统计量保存在网络之外。评估和回放使用训练时的统计量，但导出时只会列出它们。改用 algorithm.normalise_observations，导出的策略就是完整的。</translation>
    </message>
    <message>
        <source>Not reachable</source>
        <translation>无法连接</translation>
    </message>
    <message>
        <source>Not read</source>
        <translation>未读取</translation>
    </message>
    <message>
        <source>Not read, as they are held out: {names}.</source>
        <translation>以下内容属于留出集，未读取：{names}。</translation>
    </message>
    <message>
        <source>Not read: {names}.</source>
        <translation>未读取：{names}。</translation>
    </message>
    <message>
        <source>Not scored</source>
        <translation>未评分</translation>
    </message>
    <message>
        <source>Not trained on:</source>
        <translation>不参与训练：</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>备注</translation>
    </message>
    <message>
        <source>Nothing here follows it. `workbench queue` takes that up again.</source>
        <translation>本机没有进程在跟踪它。`workbench queue` 会重新开始跟踪。</translation>
    </message>
    <message>
        <source>Nothing is training or waiting</source>
        <translation>没有正在训练或等待的任务</translation>
    </message>
    <message>
        <source>Nothing is training yet</source>
        <translation>还没有任何训练</translation>
    </message>
    <message>
        <source>Nothing that was checked stands in its way.</source>
        <translation>已检查的各项都没有问题。</translation>
    </message>
    <message>
        <source>Nothing usable</source>
        <translation>没有可用内容</translation>
    </message>
    <message>
        <source>Nothing was imported.</source>
        <translation>没有导入任何内容。</translation>
    </message>
    <message>
        <source>Notices</source>
        <translation>提示信息</translation>
    </message>
    <message>
        <source>Number {place} in the queue</source>
        <translation>队列中第 {place} 位</translation>
    </message>
    <message>
        <source>Number {place} in the queue for {host}</source>
        <translation>在 {host} 的队列中排第 {place} 位</translation>
    </message>
    <message>
        <source>ONNX…</source>
        <translation>ONNX…</translation>
    </message>
    <message>
        <source>Obey action masks</source>
        <translation>遵守动作掩码</translation>
    </message>
    <message>
        <source>Objective</source>
        <translation>目标函数</translation>
    </message>
    <message>
        <source>Observations are normalised, so that their scales do not matter.</source>
        <translation>观测做了归一化，因此它们的量级无关紧要。</translation>
    </message>
    <message>
        <source>Of the judge at an address. Some accept only 1.</source>
        <translation>用于位于某个地址的评判。有些只接受 1。</translation>
    </message>
    <message>
        <source>Of the token under the policy. Strong colour is a surprise.</source>
        <translation>该词元在策略下的对数概率。颜色越深越出乎意料。</translation>
    </message>
    <message>
        <source>Of {rows:,} rows, it fixed {fixed:,} and broke {broken:,}.</source>
        <translation>在 {rows:,} 行中，它改对了 {fixed:,} 行，改错了 {broken:,} 行。</translation>
    </message>
    <message>
        <source>On disk</source>
        <translation>磁盘占用</translation>
    </message>
    <message>
        <source>On small spaces, a small LSTM learns quickly from short sequences of many environments.</source>
        <translation>在小的空间上，小型 LSTM 能从许多环境的短序列中很快学会。</translation>
    </message>
    <message>
        <source>On the left</source>
        <translation>左侧</translation>
    </message>
    <message>
        <source>On the right</source>
        <translation>右侧</translation>
    </message>
    <message>
        <source>One for all the models.</source>
        <translation>所有模型共用一个。</translation>
    </message>
    <message>
        <source>Only PPO has a critic, so only PPO has values.</source>
        <translation>只有 PPO 有价值网络，所以只有 PPO 有价值。</translation>
    </message>
    <message>
        <source>Only lines that ran (FGO)</source>
        <translation>只训练执行过的行 (FGO)</translation>
    </message>
    <message>
        <source>Only rewards that run generated code need this.</source>
        <translation>只有运行生成代码的奖励才需要它。</translation>
    </message>
    <message>
        <source>Only {now:.0%} of responses ended by themselves, against {start:.0%} at first.</source>
        <translation>只有 {now:.0%} 的回复自行结束，而最初为 {start:.0%}。</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Open a dataset</source>
        <translation>打开数据集</translation>
    </message>
    <message>
        <source>Open a file of responses</source>
        <translation>打开回复文件</translation>
    </message>
    <message>
        <source>Open a file…</source>
        <translation>打开文件…</translation>
    </message>
    <message>
        <source>Open an experiment</source>
        <translation>打开实验</translation>
    </message>
    <message>
        <source>Open in Compare</source>
        <translation>在“比较”中打开</translation>
    </message>
    <message>
        <source>Open it in Monitor</source>
        <translation>在“监控”中打开</translation>
    </message>
    <message>
        <source>Open its settings in Set up</source>
        <translation>在“配置”中打开其设置</translation>
    </message>
    <message>
        <source>Open other tools&apos; logs, or run folders that are copied or synced from another machine</source>
        <translation>打开其他工具的日志，或从另一台机器复制、同步来的运行文件夹</translation>
    </message>
    <message>
        <source>Open the best trial&apos;s settings in Set up</source>
        <translation>在“配置”中打开最佳试验的设置</translation>
    </message>
    <message>
        <source>Open this run in Set up, with the suggested change made</source>
        <translation>在“配置”中打开此运行，并应用建议的修改</translation>
    </message>
    <message>
        <source>Open this sweep in Set up</source>
        <translation>在“配置”中打开此参数扫描</translation>
    </message>
    <message>
        <source>Opened where they are: {count:,}.</source>
        <translation>已就地打开：{count:,}。</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>打开…</translation>
    </message>
    <message>
        <source>Optional</source>
        <translation>可选</translation>
    </message>
    <message>
        <source>Optuna search</source>
        <translation>Optuna 搜索</translation>
    </message>
    <message>
        <source>Or double-click a plot</source>
        <translation>也可双击图表</translation>
    </message>
    <message>
        <source>Out of memory in an update, so the micro-batch is halved to {size:,}. The batch and its gradient stay the same.</source>
        <translation>更新时内存不足，因此微批量减半为 {size:,}。批量及其梯度保持不变。</translation>
    </message>
    <message>
        <source>Out of memory in sampling, so the micro-batch for that is halved to {size:,}.</source>
        <translation>采样时内存不足，因此采样的微批量减半为 {size:,}。</translation>
    </message>
    <message>
        <source>Out of memory in scoring, so the micro-batch for that is halved to {size:,}.</source>
        <translation>评分时内存不足，因此评分的微批量减半为 {size:,}。</translation>
    </message>
    <message>
        <source>Out of memory in the reward, so the micro-batch for that is halved to {size:,}.</source>
        <translation>计算奖励时内存不足，因此奖励的微批量减半为 {size:,}。</translation>
    </message>
    <message>
        <source>Out of memory. Lower batch_size or max_new_tokens, or set precision to bf16.</source>
        <translation>内存不足。请调低 batch_size 或 max_new_tokens，或把 precision 设为 bf16。</translation>
    </message>
    <message>
        <source>Out of memory. {advice} ({text})</source>
        <translation>内存不足。{advice} ({text})</translation>
    </message>
    <message>
        <source>Outcomes</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Over a batch&apos;s tokens (dapo), within each response first (grpo), or by a fixed length (dr_grpo).</source>
        <translation>在整批词元上平均（dapo）、先在每条回复内平均（grpo），或除以固定长度（dr_grpo）。</translation>
    </message>
    <message>
        <source>Overlaid</source>
        <translation>叠加</translation>
    </message>
    <message>
        <source>PPO</source>
        <translation>PPO</translation>
    </message>
    <message>
        <source>PPO trains an expert, and a new policy copies it.</source>
        <translation>PPO 先训练一个专家，再由新策略模仿它。</translation>
    </message>
    <message>
        <source>PPO&apos;s loss at token t</source>
        <translation>PPO 在词元 t 上的损失</translation>
    </message>
    <message>
        <source>Pair</source>
        <translation>数据对</translation>
    </message>
    <message>
        <source>Pairs</source>
        <translation>数据对</translation>
    </message>
    <message>
        <source>Pairs in each update, however many passes and processes share them.</source>
        <translation>每次更新的数据对个数，不论分几遍、由几个进程分担。</translation>
    </message>
    <message>
        <source>Pairs of equal answers count as ties, and were not shown: {count:,}.</source>
        <translation>两个回答相同的算作平局，未予显示：{count:,}。</translation>
    </message>
    <message>
        <source>Pairs to judge it on</source>
        <translation>用于评判它的数据对</translation>
    </message>
    <message>
        <source>Pairs, lowest margin first</source>
        <translation>数据对，差值最低的在前</translation>
    </message>
    <message>
        <source>Parallel coordinates</source>
        <translation>平行坐标</translation>
    </message>
    <message>
        <source>Parallel requests</source>
        <translation>并行请求数</translation>
    </message>
    <message>
        <source>Parallel trials</source>
        <translation>同时进行的试验数</translation>
    </message>
    <message>
        <source>Parameters</source>
        <translation>参数量</translation>
    </message>
    <message>
        <source>Partial reward</source>
        <translation>部分奖励</translation>
    </message>
    <message>
        <source>Parts of the reward</source>
        <translation>奖励的组成</translation>
    </message>
    <message>
        <source>Passed</source>
        <translation>通过</translation>
    </message>
    <message>
        <source>Passed to the chat template, such as enable_thinking = false. Checkpoints and exports keep them.</source>
        <translation>传给对话模板，例如 enable_thinking = false。检查点和导出的模型会保留它们。</translation>
    </message>
    <message>
        <source>Passed to the environment, such as is_slippery = false for FrozenLake.</source>
        <translation>传给环境的参数，例如 FrozenLake 的 is_slippery = false。</translation>
    </message>
    <message>
        <source>Passed, held out</source>
        <translation>通过（留出集）</translation>
    </message>
    <message>
        <source>Passes over each batch of responses.</source>
        <translation>每批回复训练几遍。</translation>
    </message>
    <message>
        <source>Passes over each rollout.</source>
        <translation>每次采样的数据训练几遍。</translation>
    </message>
    <message>
        <source>Passes over the training rows, in place of a number of updates. It may be a fraction.</source>
        <translation>遍历训练行的次数，用来代替更新次数。可以是小数。</translation>
    </message>
    <message>
        <source>Passes over them</source>
        <translation>训练的遍数</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>暂停</translation>
    </message>
    <message>
        <source>Paused</source>
        <translation>已暂停</translation>
    </message>
    <message>
        <source>Penalise responses that do not end.</source>
        <translation>惩罚没有结束的回复。</translation>
    </message>
    <message>
        <source>Pendulum with PPO</source>
        <translation>用 PPO 训练 Pendulum</translation>
    </message>
    <message>
        <source>Pendulum with SAC</source>
        <translation>用 SAC 训练 Pendulum</translation>
    </message>
    <message>
        <source>Pendulum with TD3</source>
        <translation>用 TD3 训练 Pendulum</translation>
    </message>
    <message>
        <source>Pick a preset</source>
        <translation>选择一个预设</translation>
    </message>
    <message>
        <source>Pick-by-length accuracy</source>
        <translation>按长度选择的准确率</translation>
    </message>
    <message>
        <source>Picking by length</source>
        <translation>按长度选择</translation>
    </message>
    <message>
        <source>Plain</source>
        <translation>朴素</translation>
    </message>
    <message>
        <source>Plain PPO</source>
        <translation>普通 PPO</translation>
    </message>
    <message>
        <source>Plain text, one row a line</source>
        <translation>纯文本，每行一条</translation>
    </message>
    <message>
        <source>Planning</source>
        <translation>规划</translation>
    </message>
    <message>
        <source>Play</source>
        <translation>播放</translation>
    </message>
    <message>
        <source>Playground</source>
        <translation>试用</translation>
    </message>
    <message>
        <source>Playing</source>
        <translation>游戏中</translation>
    </message>
    <message>
        <source>Playing is costly, so it is tempting to make many updates from one batch of steps. But those steps came from the old policy, and they say less and less about a policy that moves away from it.</source>
        <translation>与环境交互很费时，所以人们很想用一批数据做许多次更新。但这些数据来自旧策略，新策略离它越远，数据能说明的就越少。</translation>
    </message>
    <message>
        <source>Playing runs the Python code {code}. Press Play if you trust it.</source>
        <translation>播放会运行 Python 代码 {code}。如果你信任它，请按“播放”。</translation>
    </message>
    <message>
        <source>Plot of {label}</source>
        <translation>{label}的图表</translation>
    </message>
    <message>
        <source>Point at a token for its numbers.</source>
        <translation>指向某个词元可查看其数值。</translation>
    </message>
    <message>
        <source>Policy delay</source>
        <translation>策略延迟</translation>
    </message>
    <message>
        <source>Policy gradients</source>
        <translation>策略梯度</translation>
    </message>
    <message>
        <source>Policy loss</source>
        <translation>策略损失</translation>
    </message>
    <message>
        <source>Position</source>
        <translation>位次</translation>
    </message>
    <message>
        <source>Positive, −log(1 − D), also pays for staying alive. Negative, log D, also pays for finishing soon. Signed is their sum.</source>
        <translation>positive 即 −log(1 − D)，同时奖励存活；negative 即 log D，同时奖励尽快结束；signed 是两者之和。</translation>
    </message>
    <message>
        <source>Precision</source>
        <translation>精度</translation>
    </message>
    <message>
        <source>Preference pairs</source>
        <translation>偏好数据对</translation>
    </message>
    <message>
        <source>Preference pairs: {count:,}</source>
        <translation>偏好数据对：{count:,}</translation>
    </message>
    <message>
        <source>Prefers the longer answer</source>
        <translation>偏爱较长的回答</translation>
    </message>
    <message>
        <source>Preparing</source>
        <translation>正在准备</translation>
    </message>
    <message>
        <source>Presets</source>
        <translation>预设</translation>
    </message>
    <message>
        <source>Press an arrow key</source>
        <translation>请按方向键</translation>
    </message>
    <message>
        <source>Problem</source>
        <translation>题目</translation>
    </message>
    <message>
        <source>Problems without a solution of two conditionals, which always start bare: {count:,}.</source>
        <translation>解答不足两个条件语句、总是从题目开始的题目：{count:,}。</translation>
    </message>
    <message>
        <source>Processes</source>
        <translation>进程数</translation>
    </message>
    <message>
        <source>Program of thought</source>
        <translation>程序式思维</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>Prompt</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>Prompt to follow</source>
        <translation>要跟踪的提示</translation>
    </message>
    <message>
        <source>Prompt: {prompt}
Response: {response}</source>
        <translation>提示：{prompt}
回复：{response}</translation>
    </message>
    <message>
        <source>Prompts</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>Proximal policy optimisation, or PPO, weights each advantage by a ratio: how much more likely the action has become. It then takes away the gain from moving far. One way is to clip the ratio. Another is to subtract a penalty for the KL divergence, which measures how much two policies differ.</source>
        <translation>近端策略优化（PPO）用一个比值为每个优势加权：该动作的概率变成了原来的几倍。然后它去掉走得太远带来的收益。一种办法是裁剪这个比值。另一种是减去 KL 散度的惩罚，KL 散度衡量两个策略相差多少。</translation>
    </message>
    <message>
        <source>Pruned</source>
        <translation>已剪枝</translation>
    </message>
    <message>
        <source>Put around the environment in this order, such as FrameStackObservation with stack_size = 4.</source>
        <translation>按此顺序包在环境外面，例如 stack_size = 4 的 FrameStackObservation。</translation>
    </message>
    <message>
        <source>Put each prompt into the model&apos;s chat format, if it has one. Turn off to train on bare text.</source>
        <translation>若模型有对话格式，就把每条提示套入其中。关闭则直接用纯文本训练。</translation>
    </message>
    <message>
        <source>Put its key in the environment variable {name}.</source>
        <translation>请把它的密钥放入环境变量 {name}。</translation>
    </message>
    <message>
        <source>PyTorch cannot reach this Mac&apos;s GPU. Use macOS 14 or later, outside any virtual machine.</source>
        <translation>PyTorch 无法使用这台 Mac 的 GPU。请使用 macOS 14 或更高版本，且不要在虚拟机中运行。</translation>
    </message>
    <message>
        <source>PyTorch module…</source>
        <translation>PyTorch 模块…</translation>
    </message>
    <message>
        <source>Python files (*.py)</source>
        <translation>Python 文件 (*.py)</translation>
    </message>
    <message>
        <source>Python there (optional)</source>
        <translation>主机上的 Python（可选）</translation>
    </message>
    <message>
        <source>Q-learning</source>
        <translation>Q-learning</translation>
    </message>
    <message>
        <source>Q-learning takes the best action of the next state as what comes next. It therefore learns about a policy that never explores, and is called off-policy. SARSA takes the action that the agent really chooses next, even a random one. It learns about the policy that it follows, and is called on-policy.</source>
        <translation>Q-learning 把下一状态中最好的动作当作“之后”。因此它学的是一个从不探索的策略，称为离策略。SARSA 用的是智能体接下来实际选择的动作，哪怕是随机的。它学的是自己正在执行的策略，称为同策略。</translation>
    </message>
    <message>
        <source>Q-learning uses each step once, and then forgets it. News of a reward travels back by one state for each visit, so the agent has to walk the same path many times. That is wasteful when real steps are slow or costly.</source>
        <translation>Q-learning 每一步只用一次，然后就忘掉。每访问一次，奖励的消息只往回传一个状态，所以智能体必须把同一条路走很多遍。当真实的步骤又慢又贵时，这很浪费。</translation>
    </message>
    <message>
        <source>Q-learning, step by step</source>
        <translation>一步一步学 Q-learning</translation>
    </message>
    <message>
        <source>Q-values (DQN)</source>
        <translation>Q 值（DQN）</translation>
    </message>
    <message>
        <source>Q-values are diverging</source>
        <translation>Q 值正在发散</translation>
    </message>
    <message>
        <source>Quantising the model</source>
        <translation>正在量化模型</translation>
    </message>
    <message>
        <source>Questions and answers</source>
        <translation>问题与答案</translation>
    </message>
    <message>
        <source>Questions with answers (qa), or programming tasks with tests (code). Auto goes by the reward.</source>
        <translation>带答案的问题（qa），或带测试的编程任务（code）。auto 由奖励决定。</translation>
    </message>
    <message>
        <source>Questions with answers (qa), or programming tasks with tests (code). Auto goes by the reward. SFT imitates their worked solutions, the chosen answers of pairs (preference), or the answers that are labelled good (feedback).</source>
        <translation>带答案的问题（qa），或带测试的编程任务（code）。auto 根据奖励决定。SFT 模仿它们的解题过程、数据对中的被选回答（preference），或标为好的回答（feedback）。</translation>
    </message>
    <message>
        <source>Queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>Queued</source>
        <translation>排队中</translation>
    </message>
    <message>
        <source>R3, mixed</source>
        <translation>R3，混合式</translation>
    </message>
    <message>
        <source>R3, staged</source>
        <translation>R3，分阶段</translation>
    </message>
    <message>
        <source>REINFORCE</source>
        <translation>REINFORCE</translation>
    </message>
    <message>
        <source>RL Workbench failed on {host}: {cause}</source>
        <translation>RL Workbench 在 {host} 上出错：{cause}</translation>
    </message>
    <message>
        <source>RL Workbench is not installed on {host} yet. The first run there installs it.</source>
        <translation>{host} 上尚未安装 RL Workbench。在那里的第一次运行会安装它。</translation>
    </message>
    <message>
        <source>RL Workbench stopped on {host}: {cause}. If its Python there is broken, add the host again with another.</source>
        <translation>RL Workbench 在 {host} 上停止了：{cause}。如果那里的 Python 已损坏，请重新添加主机并指定另一个 Python。</translation>
    </message>
    <message>
        <source>RLHF and DPO</source>
        <translation>RLHF 与 DPO</translation>
    </message>
    <message>
        <source>Raise the KL penalty, and let it adapt to a target.</source>
        <translation>提高 KL 惩罚，并让它向目标自适应。</translation>
    </message>
    <message>
        <source>Raise the entropy bonus.</source>
        <translation>提高熵奖励。</translation>
    </message>
    <message>
        <source>Raise the learning rate.</source>
        <translation>提高学习率。</translation>
    </message>
    <message>
        <source>Raise the maximum length</source>
        <translation>请提高最大长度</translation>
    </message>
    <message>
        <source>Raise the temperature, so that responses differ.</source>
        <translation>提高温度，使回复各不相同。</translation>
    </message>
    <message>
        <source>Raise the value head&apos;s learning rate.</source>
        <translation>提高价值头的学习率。</translation>
    </message>
    <message>
        <source>Random play showed nothing wrong.</source>
        <translation>随机试玩未发现问题。</translation>
    </message>
    <message>
        <source>Random steps before the first update.</source>
        <translation>第一次更新前随机行动的步数。</translation>
    </message>
    <message>
        <source>Ray cluster</source>
        <translation>Ray 集群</translation>
    </message>
    <message>
        <source>Reachable</source>
        <translation>可连接</translation>
    </message>
    <message>
        <source>Read as</source>
        <translation>读取为</translation>
    </message>
    <message>
        <source>Reading the dataset</source>
        <translation>正在读取数据集</translation>
    </message>
    <message>
        <source>Reading the demonstrations</source>
        <translation>正在读取示范</translation>
    </message>
    <message>
        <source>Reading the models and the dataset</source>
        <translation>正在读取模型和数据集</translation>
    </message>
    <message>
        <source>Reading…</source>
        <translation>正在读取…</translation>
    </message>
    <message>
        <source>Reads the prompt</source>
        <translation>读取提示</translation>
    </message>
    <message>
        <source>Ready</source>
        <translation>准备就绪</translation>
    </message>
    <message>
        <source>Ready to train</source>
        <translation>可以训练</translation>
    </message>
    <message>
        <source>Recommended settings</source>
        <translation>推荐设置</translation>
    </message>
    <message>
        <source>Recommended: {value}. {reason}</source>
        <translation>推荐值：{value}。{reason}</translation>
    </message>
    <message>
        <source>Recompute activations rather than keep them: less memory, and about a third more time.</source>
        <translation>重新计算激活值而不是保存它们：内存更少，时间多约三分之一。</translation>
    </message>
    <message>
        <source>Recording limit</source>
        <translation>记录上限</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>重做</translation>
    </message>
    <message>
        <source>Rejected</source>
        <translation>被拒</translation>
    </message>
    <message>
        <source>Rejected reward</source>
        <translation>被拒奖励</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Remove it.</source>
        <translation>请移除它。</translation>
    </message>
    <message>
        <source>Remove model {letter}</source>
        <translation>移除模型 {letter}</translation>
    </message>
    <message>
        <source>Remove the host {name}?</source>
        <translation>移除主机 {name}？</translation>
    </message>
    <message>
        <source>Remove the penalty for a cut-off response, which the trick escapes.</source>
        <translation>去掉对被截断回复的惩罚，取巧的回复正是躲过了它。</translation>
    </message>
    <message>
        <source>Remove {name}. {reason}</source>
        <translation>请移除 {name}。{reason}</translation>
    </message>
    <message>
        <source>Repetition</source>
        <translation>重复度</translation>
    </message>
    <message>
        <source>Report (HTML)…</source>
        <translation>报告 (HTML)…</translation>
    </message>
    <message>
        <source>Request time limit</source>
        <translation>请求时间限制</translation>
    </message>
    <message>
        <source>Rescale each input by its running mean and deviation.</source>
        <translation>用滑动均值和标准差缩放每个输入。</translation>
    </message>
    <message>
        <source>Reset to {value}</source>
        <translation>重置为 {value}</translation>
    </message>
    <message>
        <source>Reset {label}</source>
        <translation>重置{label}</translation>
    </message>
    <message>
        <source>Response</source>
        <translation>回复</translation>
    </message>
    <message>
        <source>Response length</source>
        <translation>回复长度</translation>
    </message>
    <message>
        <source>Responses</source>
        <translation>回复</translation>
    </message>
    <message>
        <source>Responses in each update, however many passes and processes share them.</source>
        <translation>每次更新的回复数，不论分几遍、由几个进程分担。</translation>
    </message>
    <message>
        <source>Responses per row</source>
        <translation>每行回复数</translation>
    </message>
    <message>
        <source>Responses sampled for each prompt, and compared with one another.</source>
        <translation>每条提示采样多少条回复，用于相互比较。</translation>
    </message>
    <message>
        <source>Responses that a process writes at a time. It changes only speed and memory.</source>
        <translation>一个进程一次生成的回复数。只影响速度和内存。</translation>
    </message>
    <message>
        <source>Responses that are written at a time. Fewer take less memory.</source>
        <translation>一次生成的回复数。越少占用内存越少。</translation>
    </message>
    <message>
        <source>Responses that end</source>
        <translation>正常结束的回复</translation>
    </message>
    <message>
        <source>Responses that use a tool</source>
        <translation>使用了工具的回复</translation>
    </message>
    <message>
        <source>Responses without an answer all score the same. Cure that fault first, then check again.</source>
        <translation>没有答案的回复得分都相同。请先解决那个问题，再重新检查。</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Resume…</source>
        <translation>恢复…</translation>
    </message>
    <message>
        <source>Retries</source>
        <translation>重试次数</translation>
    </message>
    <message>
        <source>Return</source>
        <translation>回报</translation>
    </message>
    <message>
        <source>Reward</source>
        <translation>奖励</translation>
    </message>
    <message>
        <source>Reward a small language model for helpful words, while an adaptive KL penalty keeps its text readable.</source>
        <translation>奖励小型语言模型使用有帮助的词语，同时用自适应 KL 惩罚保持文本可读。</translation>
    </message>
    <message>
        <source>Reward after KL</source>
        <translation>扣除 KL 后的奖励</translation>
    </message>
    <message>
        <source>Reward after wrappers</source>
        <translation>包装后的奖励</translation>
    </message>
    <message>
        <source>Reward and judge</source>
        <translation>奖励与评判</translation>
    </message>
    <message>
        <source>Reward and value along the episode</source>
        <translation>回合中的奖励与价值</translation>
    </message>
    <message>
        <source>Reward model</source>
        <translation>奖励模型</translation>
    </message>
    <message>
        <source>Reward models</source>
        <translation>奖励模型</translation>
    </message>
    <message>
        <source>Reward right answers to questions about invented people, and watch a small model learn to search before it answers.</source>
        <translation>奖励对虚构人物问题的正确回答，看小模型学会先搜索再作答。</translation>
    </message>
    <message>
        <source>Reward {total}</source>
        <translation>奖励 {total}</translation>
    </message>
    <message>
        <source>Reward&apos;s std</source>
        <translation>奖励的标准差</translation>
    </message>
    <message>
        <source>Reward-model run</source>
        <translation>奖励模型的运行</translation>
    </message>
    <message>
        <source>Reward: agent</source>
        <translation>奖励：智能体</translation>
    </message>
    <message>
        <source>Reward: agent answer</source>
        <translation>奖励：智能体答案</translation>
    </message>
    <message>
        <source>Reward: agent format</source>
        <translation>奖励：智能体格式</translation>
    </message>
    <message>
        <source>Reward: by-source</source>
        <translation>奖励：按来源</translation>
    </message>
    <message>
        <source>Reward: by-source answer</source>
        <translation>奖励：按来源的答案</translation>
    </message>
    <message>
        <source>Reward: by-source format</source>
        <translation>奖励：按来源的格式</translation>
    </message>
    <message>
        <source>Reward: classifier</source>
        <translation>奖励：分类器</translation>
    </message>
    <message>
        <source>Reward: code</source>
        <translation>奖励：代码</translation>
    </message>
    <message>
        <source>Reward: function</source>
        <translation>奖励：函数</translation>
    </message>
    <message>
        <source>Reward: keywords</source>
        <translation>奖励：关键词</translation>
    </message>
    <message>
        <source>Reward: length</source>
        <translation>奖励：长度</translation>
    </message>
    <message>
        <source>Reward: numeric</source>
        <translation>奖励：数值</translation>
    </message>
    <message>
        <source>Reward: numeric answer</source>
        <translation>奖励：数值答案</translation>
    </message>
    <message>
        <source>Reward: numeric format</source>
        <translation>奖励：数值格式</translation>
    </message>
    <message>
        <source>Reward: qa</source>
        <translation>奖励：问答</translation>
    </message>
    <message>
        <source>Reward: qa answer</source>
        <translation>奖励：问答答案</translation>
    </message>
    <message>
        <source>Reward: qa format</source>
        <translation>奖励：问答格式</translation>
    </message>
    <message>
        <source>Reward: reward-model</source>
        <translation>奖励：奖励模型</translation>
    </message>
    <message>
        <source>Reward: share with the label</source>
        <translation>奖励：带该标签的比例</translation>
    </message>
    <message>
        <source>Rewards a policy for staying random, so that it explores.</source>
        <translation>奖励策略保持随机，促使它探索。</translation>
    </message>
    <message>
        <source>Right answer</source>
        <translation>右侧回答</translation>
    </message>
    <message>
        <source>Right answers</source>
        <translation>正确的答案</translation>
    </message>
    <message>
        <source>Right by length alone</source>
        <translation>仅凭长度判断的正确率</translation>
    </message>
    <message>
        <source>Right is better  →</source>
        <translation>右边更好  →</translation>
    </message>
    <message>
        <source>Right of the line, it agrees with the label</source>
        <translation>在线的右侧，表示它与标签一致</translation>
    </message>
    <message>
        <source>Rollout steps</source>
        <translation>采样步数</translation>
    </message>
    <message>
        <source>Row</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Row {row}: {problem}</source>
        <translation>第 {row} 行：{problem}</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Rows are cut short</source>
        <translation>有些行被截断</translation>
    </message>
    <message>
        <source>Rows by length in tokens</source>
        <translation>各词元长度的行数</translation>
    </message>
    <message>
        <source>Rows in each update, however many passes and processes share them.</source>
        <translation>每次更新的行数，不论分几遍、由几个进程分担。</translation>
    </message>
    <message>
        <source>Rows in each update.</source>
        <translation>每次更新的行数。</translation>
    </message>
    <message>
        <source>Rows left out for every model: {count:,}. {named}</source>
        <translation>对所有模型都排除的行：{count:,}。{named}</translation>
    </message>
    <message>
        <source>Rows that are cut</source>
        <translation>被截断的行</translation>
    </message>
    <message>
        <source>Rows that get no system prompt or template arguments, because they are plain text or are in the template already: {count:,}.</source>
        <translation>因是纯文本或已套用模板而不使用系统提示词和模板参数的行：{count:,}。</translation>
    </message>
    <message>
        <source>Rows that keep their own system message, in place of the system prompt: {count:,}.</source>
        <translation>保留自己的系统消息而不用系统提示词的行：{count:,}。</translation>
    </message>
    <message>
        <source>Rows to train on</source>
        <translation>用于训练的行</translation>
    </message>
    <message>
        <source>Rubric</source>
        <translation>评分标准</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Run the model&apos;s own code</source>
        <translation>运行模型自带的代码</translation>
    </message>
    <message>
        <source>Run the response as Python in the sandbox, and check the number that it prints or returns.</source>
        <translation>在沙箱中把回复当作 Python 运行，并核对它打印或返回的数。</translation>
    </message>
    <message>
        <source>Run {id} cannot be exported as {format}. Choose one of these formats: {formats}.</source>
        <translation>运行 {id} 不能导出为 {format}。请从这些格式中选择：{formats}。</translation>
    </message>
    <message>
        <source>Run {id} has already reached this score, with {score:.4g}. To train on, set a better one.</source>
        <translation>运行 {id} 已达到此分数（{score:.4g}）。若要继续训练，请设置更好的分数。</translation>
    </message>
    <message>
        <source>Run {id} has curves but no model. Choose a run that was trained here.</source>
        <translation>运行 {id} 只有曲线，没有模型。请选择在这里训练的运行。</translation>
    </message>
    <message>
        <source>Run {id} has just been resumed from another window or terminal.</source>
        <translation>运行 {id} 刚刚已从另一个窗口或终端恢复。</translation>
    </message>
    <message>
        <source>Run {id} has no reward for text. Pick a reward model, or a PPO or GRPO run.</source>
        <translation>运行 {id} 没有针对文本的奖励。请选择奖励模型，或 PPO、GRPO 运行。</translation>
    </message>
    <message>
        <source>Run {id} is still training. Stop it before you delete it.</source>
        <translation>运行 {id} 仍在训练。请先停止再删除。</translation>
    </message>
    <message>
        <source>Run {id} is {algorithm}, not a reward model. Pick a reward-model run.</source>
        <translation>运行 {id} 是 {algorithm}，不是奖励模型。请选择一次奖励模型运行。</translation>
    </message>
    <message>
        <source>Run {id} trained all its weights, so it has no adapter. Export the whole model.</source>
        <translation>运行 {id} 训练了全部权重，因此没有适配器。请导出完整模型。</translation>
    </message>
    <message>
        <source>Run {id} trained no language model. Choose a run that did.</source>
        <translation>运行 {id} 没有训练语言模型。请选择训练过语言模型的运行。</translation>
    </message>
    <message>
        <source>Run {id} trained on {title}, whose observations or actions differ from this task&apos;s. Choose a run on the same environment.</source>
        <translation>运行 {id} 是在 {title} 上训练的，其观测或动作与本任务不同。请选择同一环境上的运行。</translation>
    </message>
    <message>
        <source>Run {id} was imported, so it has curves but no experiment or checkpoints. Choose a run that was trained by RL Workbench.</source>
        <translation>运行 {id} 是导入的，只有曲线，没有实验或检查点。请选择由 RL Workbench 训练的运行。</translation>
    </message>
    <message>
        <source>Run {run} has no whole checkpoint: in the one at step {step:,}, {damage}. Restore it from a copy, or remove the folder {folder} and resume, to train again from step 0.</source>
        <translation>运行 {run} 没有完好的检查点：在第 {step:,} 步的检查点中，{damage}。请从副本恢复；或删除文件夹 {folder} 后恢复运行，从第 0 步重新训练。</translation>
    </message>
    <message>
        <source>Running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>Runs</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Runtime error: {message}</source>
        <translation>运行时错误：{message}</translation>
    </message>
    <message>
        <source>Runtime errors</source>
        <translation>运行时错误</translation>
    </message>
    <message>
        <source>Runtime errors, held out</source>
        <translation>运行时错误（留出集）</translation>
    </message>
    <message>
        <source>SAC</source>
        <translation>SAC</translation>
    </message>
    <message>
        <source>SARSA against Q-learning on the cliff</source>
        <translation>悬崖上的 SARSA 与 Q-learning</translation>
    </message>
    <message>
        <source>SFT</source>
        <translation>SFT</translation>
    </message>
    <message>
        <source>SFT has no reference model to be far from.</source>
        <translation>SFT 没有可供比较的参考模型。</translation>
    </message>
    <message>
        <source>SFT has no reward. Its loss is minus the log-probability.</source>
        <translation>SFT 没有奖励。它的损失是负的对数概率。</translation>
    </message>
    <message>
        <source>SFT imitates examples, so it has no reward.</source>
        <translation>SFT 模仿示例，因此没有奖励。</translation>
    </message>
    <message>
        <source>SFT keeps no reference model, so there is no KL from one.</source>
        <translation>SFT 不保留参考模型，因此没有相对参考模型的 KL。</translation>
    </message>
    <message>
        <source>SFT needs good answers both to train on and to hold out. Add some, or raise task.held_out_fraction.</source>
        <translation>SFT 的训练和留出都需要好回答。请添加一些，或调高 task.held_out_fraction。</translation>
    </message>
    <message>
        <source>SFT on the solutions</source>
        <translation>用解答做 SFT</translation>
    </message>
    <message>
        <source>SFT with LoRA</source>
        <translation>使用 LoRA 的 SFT</translation>
    </message>
    <message>
        <source>Sample length</source>
        <translation>样本长度</translation>
    </message>
    <message>
        <source>Sample more responses for each prompt, or use a reward with finer grades.</source>
        <translation>为每条提示采样更多回复，或使用区分度更细的奖励。</translation>
    </message>
    <message>
        <source>Sample more responses to each prompt. Then about {share:.0%} are tied.</source>
        <translation>为每个提示采样更多回复。这样大约有 {share:.0%} 的组同分。</translation>
    </message>
    <message>
        <source>Sample prompts</source>
        <translation>样本提示数</translation>
    </message>
    <message>
        <source>Samples</source>
        <translation>样本</translation>
    </message>
    <message>
        <source>Samples in each gradient step.</source>
        <translation>每个梯度步骤的样本数。</translation>
    </message>
    <message>
        <source>Samples, token by token</source>
        <translation>逐词元的样本</translation>
    </message>
    <message>
        <source>Sampling responses</source>
        <translation>正在采样回复</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Save a checkpoint, evaluate and stop</source>
        <translation>保存检查点、评估并停止</translation>
    </message>
    <message>
        <source>Save and stop when diagnosis finds a severe fault, such as diverging values or a hacked reward.</source>
        <translation>当诊断发现严重问题（如价值发散或奖励被钻空子）时，保存并停止。</translation>
    </message>
    <message>
        <source>Save at least every</source>
        <translation>最长保存间隔</translation>
    </message>
    <message>
        <source>Save the demonstrations</source>
        <translation>保存示范</translation>
    </message>
    <message>
        <source>Save the episode</source>
        <translation>保存回合</translation>
    </message>
    <message>
        <source>Save the experiment</source>
        <translation>保存实验</translation>
    </message>
    <message>
        <source>Save the pairs</source>
        <translation>保存数据对</translation>
    </message>
    <message>
        <source>Save this episode as a GIF</source>
        <translation>把此回合保存为 GIF</translation>
    </message>
    <message>
        <source>Saved as {name}</source>
        <translation>已保存为 {name}</translation>
    </message>
    <message>
        <source>Saved as {path}</source>
        <translation>已保存为 {path}</translation>
    </message>
    <message>
        <source>Saved as {path}.</source>
        <translation>已保存为 {path}。</translation>
    </message>
    <message>
        <source>Saved as {path}. It fits the environment {env}.</source>
        <translation>已保存为 {path}。它适用于环境 {env}。</translation>
    </message>
    <message>
        <source>Saved evaluations</source>
        <translation>已保存的评估</translation>
    </message>
    <message>
        <source>Saved evaluations ({count:,})</source>
        <translation>已保存的评估（{count:,}）</translation>
    </message>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>Saving the GIF…</source>
        <translation>正在保存 GIF…</translation>
    </message>
    <message>
        <source>Say in the prompts how the answer is to be written.</source>
        <translation>请在提示中说明答案的写法。</translation>
    </message>
    <message>
        <source>Scale</source>
        <translation>评级范围</translation>
    </message>
    <message>
        <source>Scale actions</source>
        <translation>缩放动作</translation>
    </message>
    <message>
        <source>Scale advantages</source>
        <translation>优势缩放</translation>
    </message>
    <message>
        <source>Scale each batch&apos;s advantages to mean 0 and deviation 1.</source>
        <translation>把每批的优势缩放为均值 0、标准差 1。</translation>
    </message>
    <message>
        <source>Scale each batch&apos;s scores likewise, so that beta means the same whatever the reward&apos;s units.</source>
        <translation>同样缩放每批的分数，使 beta 的含义与奖励的单位无关。</translation>
    </message>
    <message>
        <source>Scale reward by difficulty</source>
        <translation>按难度缩放奖励</translation>
    </message>
    <message>
        <source>Score</source>
        <translation>评分</translation>
    </message>
    <message>
        <source>Score a fair sample of this many rows, which is the same every time.</source>
        <translation>只对这么多行的公平样本评分，每次的样本都相同。</translation>
    </message>
    <message>
        <source>Score a file of responses</source>
        <translation>给一个回复文件评分</translation>
    </message>
    <message>
        <source>Score both on the run&apos;s held-out rows, or on a test file, row by row</source>
        <translation>在该运行的留出行或测试文件上逐行给两者评分</translation>
    </message>
    <message>
        <source>Score now (Ctrl+Enter)</source>
        <translation>立即评分 (Ctrl+Enter)</translation>
    </message>
    <message>
        <source>Score numbers and short answers as the agent kind does, with a part for well-formed turns.</source>
        <translation>像 agent 类型那样给数字和简短答案评分，其中包含轮次格式分。</translation>
    </message>
    <message>
        <source>Score some responses with this reward before training on it</source>
        <translation>训练之前，先用此奖励给一些回复评分</translation>
    </message>
    <message>
        <source>Score with</source>
        <translation>评分方式</translation>
    </message>
    <message>
        <source>Scored {count:,} pairs</source>
        <translation>已评分 {count:,} 对</translation>
    </message>
    <message>
        <source>Scores</source>
        <translation>分数</translation>
    </message>
    <message>
        <source>Scores every response too, and is never trained on. If it falls while the reward rises, the reward is being gamed.</source>
        <translation>同样给每条回复打分，但从不用于训练。若它下降而奖励上升，说明奖励被钻了空子。</translation>
    </message>
    <message>
        <source>Scores text</source>
        <translation>给文本打分</translation>
    </message>
    <message>
        <source>Scoring cheap tricks</source>
        <translation>正在给取巧的回复评分</translation>
    </message>
    <message>
        <source>Scoring failed for {count:,} responses, so the evaluation stopped. What was scored is saved, and evaluating again goes on from there. Row {row}: {cause}</source>
        <translation>有 {count:,} 条回复评分失败，评估已停止。已评分的内容已保存，再次评估会从这里继续。第 {row} 行：{cause}</translation>
    </message>
    <message>
        <source>Scoring…</source>
        <translation>正在评分…</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>Search against no search</source>
        <translation>有搜索与无搜索</translation>
    </message>
    <message>
        <source>Search or hub id</source>
        <translation>搜索或 Hub ID</translation>
    </message>
    <message>
        <source>Search the rows</source>
        <translation>搜索各行</translation>
    </message>
    <message>
        <source>Search, or type a hub id such as owner/name</source>
        <translation>搜索，或输入 Hub ID，如 owner/name</translation>
    </message>
    <message>
        <source>Second judge</source>
        <translation>第二评判</translation>
    </message>
    <message>
        <source>Seconds after which a checkpoint is saved even between evaluations: the most that a crash can cost.</source>
        <translation>即使在两次评估之间，过了这么多秒也会保存检查点：这是崩溃最多损失的时间。</translation>
    </message>
    <message>
        <source>Seconds to wait for each of the server&apos;s replies.</source>
        <translation>等待服务器每次回复的秒数。</translation>
    </message>
    <message>
        <source>See each pair&apos;s status, and stop or resume the benchmark</source>
        <translation>查看每个组合的状态，并停止或恢复基准测试</translation>
    </message>
    <message>
        <source>See the result (R)</source>
        <translation>查看结果 (R)</translation>
    </message>
    <message>
        <source>See whether {name} answers, and which devices it has</source>
        <translation>查看 {name} 是否应答，以及它有哪些设备</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>种子</translation>
    </message>
    <message>
        <source>Seed {seed}</source>
        <translation>种子 {seed}</translation>
    </message>
    <message>
        <source>Seed {seed} only</source>
        <translation>仅种子 {seed}</translation>
    </message>
    <message>
        <source>Seeds</source>
        <translation>种子</translation>
    </message>
    <message>
        <source>Selected row</source>
        <translation>选中的行</translation>
    </message>
    <message>
        <source>Sending its files to {host}</source>
        <translation>正在把文件发送到 {host}</translation>
    </message>
    <message>
        <source>Set up</source>
        <translation>配置</translation>
    </message>
    <message>
        <source>Setup</source>
        <translation>准备代码</translation>
    </message>
    <message>
        <source>Severe</source>
        <translation>严重</translation>
    </message>
    <message>
        <source>Share each batch among this many processes, one for each GPU.</source>
        <translation>把每批数据分给这么多个进程，每个 GPU 一个。</translation>
    </message>
    <message>
        <source>Sheet</source>
        <translation>工作表</translation>
    </message>
    <message>
        <source>Sheet: {name}</source>
        <translation>工作表：{name}</translation>
    </message>
    <message>
        <source>Should a critic learn from whole returns, or from its own next guess?</source>
        <translation>价值网络该从完整回报学习，还是从自己的下一步估计学习？</translation>
    </message>
    <message>
        <source>Should an agent value what it would best do, or what it will really do?</source>
        <translation>智能体该评估最好的做法，还是它实际会采取的做法？</translation>
    </message>
    <message>
        <source>Show all</source>
        <translation>显示全部</translation>
    </message>
    <message>
        <source>Show another run</source>
        <translation>显示另一次运行</translation>
    </message>
    <message>
        <source>Show another sweep</source>
        <translation>显示另一次参数扫描</translation>
    </message>
    <message>
        <source>Show every warning</source>
        <translation>显示所有警告</translation>
    </message>
    <message>
        <source>Show its behaviour</source>
        <translation>显示其行为</translation>
    </message>
    <message>
        <source>Show or hide the diagnosis</source>
        <translation>显示或隐藏诊断</translation>
    </message>
    <message>
        <source>Show the evidence</source>
        <translation>显示证据</translation>
    </message>
    <message>
        <source>Show the log</source>
        <translation>显示日志</translation>
    </message>
    <message>
        <source>Show the next finding</source>
        <translation>显示下一项发现</translation>
    </message>
    <message>
        <source>Show the queue</source>
        <translation>显示队列</translation>
    </message>
    <message>
        <source>Side by side</source>
        <translation>并排</translation>
    </message>
    <message>
        <source>Sigmoid is DPO itself. IPO aims at a fixed margin per token, and hinge stops at a margin of 1.</source>
        <translation>sigmoid 就是 DPO 本身。IPO 追求固定的每词元差值，hinge 在差值达到 1 时停止。</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Skip (S)</source>
        <translation>跳过 (S)</translation>
    </message>
    <message>
        <source>Skip broken rows</source>
        <translation>跳过损坏的行</translation>
    </message>
    <message>
        <source>Skip rows seen in training</source>
        <translation>跳过训练中见过的行</translation>
    </message>
    <message>
        <source>Skipped</source>
        <translation>已跳过</translation>
    </message>
    <message>
        <source>Slow</source>
        <translation>慢</translation>
    </message>
    <message>
        <source>Small functions with StepCoder</source>
        <translation>用 StepCoder 写小函数</translation>
    </message>
    <message>
        <source>Small models to download</source>
        <translation>可下载的小模型</translation>
    </message>
    <message>
        <source>Small steps against large ones</source>
        <translation>小步长与大步长</translation>
    </message>
    <message>
        <source>Small, 0.0001</source>
        <translation>小，0.0001</translation>
    </message>
    <message>
        <source>Smoothing</source>
        <translation>平滑</translation>
    </message>
    <message>
        <source>Snake</source>
        <translation>贪吃蛇</translation>
    </message>
    <message>
        <source>So far the policy has followed from a table of values. A policy can also be a network of its own, which gives each action a probability. REINFORCE plays a few episodes, and makes each action that was taken more likely, in proportion to the return that followed it. On average, this step points towards a higher return.</source>
        <translation>到目前为止，策略都来自一张价值表。策略也可以是一个独立的网络，为每个动作给出概率。REINFORCE 先玩几个回合，再按每个动作之后的回报，成比例地提高该动作的概率。平均而言，这一步指向更高的回报。</translation>
    </message>
    <message>
        <source>Some models bring Python code. Allow it only if you trust them.</source>
        <translation>有些模型自带 Python 代码。只有信任它们时才允许。</translation>
    </message>
    <message>
        <source>Some of its files cannot be read on the machine that trained it.</source>
        <translation>在训练它的机器上，有些文件无法读取。</translation>
    </message>
    <message>
        <source>Source column</source>
        <translation>来源列</translation>
    </message>
    <message>
        <source>Speed</source>
        <translation>速度</translation>
    </message>
    <message>
        <source>Speed, all seeds</source>
        <translation>速度（全部种子）</translation>
    </message>
    <message>
        <source>Split each batch into this many passes. The update is the same, and takes less memory.</source>
        <translation>把每批分成这么多遍计算。更新结果不变，内存更省。</translation>
    </message>
    <message>
        <source>Staged R3 moves the start back towards the bare question as training goes on. Mixed R3 draws from all starts throughout, as in the equation.</source>
        <translation>分阶段的 R3 随着训练把起点逐渐移回题目本身。混合式 R3 始终从所有起点中抽取，如公式所示。</translation>
    </message>
    <message>
        <source>Stages done</source>
        <translation>已完成的阶段</translation>
    </message>
    <message>
        <source>Standard deviation of the return over episodes.</source>
        <translation>各回合回报的标准差。</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Start a new run from any checkpoint, with changed settings</source>
        <translation>从任意检查点开始一次新的运行，并可更改设置</translation>
    </message>
    <message>
        <source>Start a preset as it is, or click its card to change it first.</source>
        <translation>直接开始某个预设，或点击卡片先作修改。</translation>
    </message>
    <message>
        <source>Start an experiment, and its curves appear here.</source>
        <translation>开始一个实验，它的曲线就会显示在这里。</translation>
    </message>
    <message>
        <source>Start from {name}</source>
        <translation>从 {name} 开始</translation>
    </message>
    <message>
        <source>Start it with ray start, with the same RL Workbench on every node. Files go to the workers and curves come back, so no disk need be shared.</source>
        <translation>用 ray start 启动它，并在每个节点上安装相同的 RL Workbench。文件会送到工作节点，曲线会传回来，无需共享磁盘。</translation>
    </message>
    <message>
        <source>Start no more trials, and save and stop those in training</source>
        <translation>不再启动新试验，并保存、停止正在训练的试验</translation>
    </message>
    <message>
        <source>Start now</source>
        <translation>立即开始</translation>
    </message>
    <message>
        <source>Start point</source>
        <translation>起点</translation>
    </message>
    <message>
        <source>Start points</source>
        <translation>起点数</translation>
    </message>
    <message>
        <source>Start some attempts part of the way through a worked solution.</source>
        <translation>让部分尝试从解题过程的中途开始。</translation>
    </message>
    <message>
        <source>Start some responses part of the way through the worked solution, which the model can finish.</source>
        <translation>让一些回复从详细解答的中途开始，模型能把它写完。</translation>
    </message>
    <message>
        <source>Start the table with high values, which draws the agent to what it has not tried.</source>
        <translation>用较高的值初始化表格，吸引智能体去尝试没试过的动作。</translation>
    </message>
    <message>
        <source>Start the test</source>
        <translation>开始测试</translation>
    </message>
    <message>
        <source>Start training (Ctrl+Enter)</source>
        <translation>开始训练 (Ctrl+Enter)</translation>
    </message>
    <message>
        <source>Start {count:,} runs</source>
        <translation>开始 {count:,} 次运行</translation>
    </message>
    <message>
        <source>Start {numbers} · only the prompt is given</source>
        <translation>起点 {numbers} · 只给出提示</translation>
    </message>
    <message>
        <source>Start {title}</source>
        <translation>开始{title}</translation>
    </message>
    <message>
        <source>Started</source>
        <translation>开始时间</translation>
    </message>
    <message>
        <source>Starter model</source>
        <translation>入门模型</translation>
    </message>
    <message>
        <source>Starter model with DPO</source>
        <translation>用 DPO 训练入门模型</translation>
    </message>
    <message>
        <source>Starter model with GRPO</source>
        <translation>用 GRPO 训练入门模型</translation>
    </message>
    <message>
        <source>Starter model with KTO</source>
        <translation>用 KTO 训练入门模型</translation>
    </message>
    <message>
        <source>Starter model with PPO</source>
        <translation>用 PPO 训练入门模型</translation>
    </message>
    <message>
        <source>Starter model with RLHF</source>
        <translation>用 RLHF 训练入门模型</translation>
    </message>
    <message>
        <source>Starter model with SFT</source>
        <translation>用 SFT 训练入门模型</translation>
    </message>
    <message>
        <source>Starter reward model</source>
        <translation>入门奖励模型</translation>
    </message>
    <message>
        <source>Starting</source>
        <translation>正在启动</translation>
    </message>
    <message>
        <source>Starting the run…</source>
        <translation>正在启动运行…</translation>
    </message>
    <message>
        <source>Starting…</source>
        <translation>正在启动…</translation>
    </message>
    <message>
        <source>State the format in the system prompt. With it, {share:.0%} were unreadable.</source>
        <translation>在系统提示中说明格式。加上之后，{share:.0%} 的答案读不出。</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步</translation>
    </message>
    <message>
        <source>Step each copy of the environment in a process of its own. The numbers stay the same. It is faster only where a step takes a millisecond or more.</source>
        <translation>让环境的每个副本在各自的进程中步进。结果不变。只有当一步耗时达到一毫秒或以上时才会更快。</translation>
    </message>
    <message>
        <source>Step in parallel</source>
        <translation>并行步进</translation>
    </message>
    <message>
        <source>Step taken</source>
        <translation>实际步长</translation>
    </message>
    <message>
        <source>Step {step:,}</source>
        <translation>第 {step:,} 步</translation>
    </message>
    <message>
        <source>Step {step:,} is exported to {folder}</source>
        <translation>第 {step:,} 步已导出到 {folder}</translation>
    </message>
    <message>
        <source>Step {step:,}{scored}</source>
        <translation>第 {step:,} 步{scored}</translation>
    </message>
    <message>
        <source>StepCoder with and without CCCS and FGO</source>
        <translation>StepCoder：CCCS 与 FGO 的有与无</translation>
    </message>
    <message>
        <source>StepCoder&apos;s FGO: tokens on lines that the tests never reached are left out of the loss.</source>
        <translation>StepCoder 的 FGO：测试从未执行到的行上的词元不计入损失。</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步数</translation>
    </message>
    <message>
        <source>Steps a second</source>
        <translation>每秒步数</translation>
    </message>
    <message>
        <source>Steps after which an episode is cut short. Left empty, it is the environment&apos;s own limit, or 1,000 where it has none.</source>
        <translation>回合在这么多步后被截断。留空则使用环境自身的上限；环境没有上限时为 1,000。</translation>
    </message>
    <message>
        <source>Steps between evaluations, each of which also saves a checkpoint. 0 evaluates only at the end.</source>
        <translation>两次评估之间的步数，每次评估也会保存检查点。0 表示只在结束时评估。</translation>
    </message>
    <message>
        <source>Steps in each environment between updates.</source>
        <translation>两次更新之间每个环境走的步数。</translation>
    </message>
    <message>
        <source>Steps in the ticked games: {steps:,}</source>
        <translation>勾选的对局中的步数：{steps:,}</translation>
    </message>
    <message>
        <source>Steps that were small enough to find a good policy were too large to keep it.</source>
        <translation>步长小到足以找到好策略，却大到无法保住它。</translation>
    </message>
    <message>
        <source>Steps to {value}</source>
        <translation>达到 {value} 的步数</translation>
    </message>
    <message>
        <source>Still training:{names}</source>
        <translation>仍在训练：{names}</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Stop at a score</source>
        <translation>达到分数即停止</translation>
    </message>
    <message>
        <source>Stop importing, or dismiss this</source>
        <translation>停止导入，或关闭此消息</translation>
    </message>
    <message>
        <source>Stop on a severe fault</source>
        <translation>遇到严重问题时停止</translation>
    </message>
    <message>
        <source>Stop poor trials early</source>
        <translation>提前停止较差的试验</translation>
    </message>
    <message>
        <source>Stop the sweep</source>
        <translation>停止参数扫描</translation>
    </message>
    <message>
        <source>Stop the whole lesson</source>
        <translation>停止整个专题</translation>
    </message>
    <message>
        <source>Stop training</source>
        <translation>停止训练</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Stopped.</source>
        <translation>已停止。</translation>
    </message>
    <message>
        <source>Stopping</source>
        <translation>正在停止</translation>
    </message>
    <message>
        <source>Stronger colour is better.</source>
        <translation>颜色越深越好。</translation>
    </message>
    <message>
        <source>Stronger colour is higher value, from {low} to {high}</source>
        <translation>颜色越深价值越高，从 {low} 到 {high}</translation>
    </message>
    <message>
        <source>Success by start point</source>
        <translation>各起点的成功率</translation>
    </message>
    <message>
        <source>Success rate</source>
        <translation>成功率</translation>
    </message>
    <message>
        <source>Such as latin-1 or gb18030. Left empty, it is detected.</source>
        <translation>例如 latin-1 或 gb18030。留空则自动检测。</translation>
    </message>
    <message>
        <source>Supervised fine-tuning first</source>
        <translation>先做监督微调</translation>
    </message>
    <message>
        <source>Supervised fine-tuning teaches the model to imitate example answers, token by token. Only the answer and its end token are in the loss, or all of a plain text. It is the usual first stage: its result becomes the reference for DPO or PPO.</source>
        <translation>监督微调教模型逐词元模仿示例回答。损失只包含回答及其结束词元；纯文本则全部计入。它通常是第一个阶段：其结果成为 DPO 或 PPO 的参考模型。</translation>
    </message>
    <message>
        <source>Sweeps</source>
        <translation>扫描</translation>
    </message>
    <message>
        <source>System</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>System prompt</source>
        <translation>系统提示词</translation>
    </message>
    <message>
        <source>TD</source>
        <translation>TD</translation>
    </message>
    <message>
        <source>TD3</source>
        <translation>TD3</translation>
    </message>
    <message>
        <source>TRPO</source>
        <translation>TRPO</translation>
    </message>
    <message>
        <source>Tags</source>
        <translation>标签</translation>
    </message>
    <message>
        <source>Take a step</source>
        <translation>走一步</translation>
    </message>
    <message>
        <source>Take a step to let the agent choose. To choose for it, click a neighbouring cell, and then use the arrow keys if you like.</source>
        <translation>按“走一步”让智能体自己选择。要替它选择，请点击相邻的格子，之后也可以用方向键。</translation>
    </message>
    <message>
        <source>Take only the actions that the environment allows, if it has action_masks() or an action_mask.</source>
        <translation>如果环境提供 action_masks() 或 action_mask，就只采取它允许的动作。</translation>
    </message>
    <message>
        <source>Target KL</source>
        <translation>目标 KL</translation>
    </message>
    <message>
        <source>Target entropy</source>
        <translation>目标熵</translation>
    </message>
    <message>
        <source>Target length</source>
        <translation>目标长度</translation>
    </message>
    <message>
        <source>Target noise</source>
        <translation>目标噪声</translation>
    </message>
    <message>
        <source>Target noise clip</source>
        <translation>目标噪声上限</translation>
    </message>
    <message>
        <source>Target update rate (τ)</source>
        <translation>目标网络更新率（τ）</translation>
    </message>
    <message>
        <source>Task</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Task by task, the difference is clear in {clear} of {count} comparisons.</source>
        <translation>逐个任务来看，{count} 次比较中有 {clear} 次差别明显。</translation>
    </message>
    <message>
        <source>Taxi with Q-learning</source>
        <translation>用 Q-learning 训练 Taxi</translation>
    </message>
    <message>
        <source>Teach a small language model manners from pairs of answers, and read how its replies change.</source>
        <translation>用成对的回答教小型语言模型讲礼貌，并看看它的回复如何变化。</translation>
    </message>
    <message>
        <source>Teach a small language model manners from single answers that are labelled good or bad.</source>
        <translation>用标有好或差的单个回答教一个小语言模型讲礼貌。</translation>
    </message>
    <message>
        <source>Teach it the dataset&apos;s own answers first, with a stage of supervised fine-tuning.</source>
        <translation>先用一个监督微调阶段，教它数据集自带的答案。</translation>
    </message>
    <message>
        <source>Teach multi-step arithmetic from the final answer alone, starting episodes part of the way through a worked solution.</source>
        <translation>只凭最终答案教会多步算术，回合从解题过程的中途开始。</translation>
    </message>
    <message>
        <source>Temperature</source>
        <translation>温度</translation>
    </message>
    <message>
        <source>Temperature (α)</source>
        <translation>温度（α）</translation>
    </message>
    <message>
        <source>Template arguments</source>
        <translation>模板参数</translation>
    </message>
    <message>
        <source>Template arguments: {values}</source>
        <translation>模板参数：{values}</translation>
    </message>
    <message>
        <source>Tests</source>
        <translation>测试</translation>
    </message>
    <message>
        <source>Test…</source>
        <translation>测试…</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Text encoding</source>
        <translation>文本编码</translation>
    </message>
    <message>
        <source>Text or chats to imitate</source>
        <translation>供模仿的文本或对话</translation>
    </message>
    <message>
        <source>Text to learn</source>
        <translation>要学习的文本</translation>
    </message>
    <message>
        <source>That is too much for {precision}. Set training.precision to fp32.</source>
        <translation>这对 {precision} 来说过大。请将 training.precision 设为 fp32。</translation>
    </message>
    <message>
        <source>That is too much.</source>
        <translation>误差过大。</translation>
    </message>
    <message>
        <source>That is {steps:,} updates, and the run has already taken {step:,}. Set more epochs.</source>
        <translation>这相当于 {steps:,} 次更新，而该运行已进行了 {step:,} 次。请设置更多轮数。</translation>
    </message>
    <message>
        <source>That run trained on text without prompts. Name a dataset under Prompts.</source>
        <translation>那次运行是在没有提示的文本上训练的。请在“提示”下指定一个数据集。</translation>
    </message>
    <message>
        <source>That was not its best action, so it was exploring.</source>
        <translation>这不是它当时最好的动作，所以它在探索。</translation>
    </message>
    <message>
        <source>The Bradley-Terry model says that the chance of preferring an answer depends on the difference between the two scores. Training makes the recorded choices as likely as it can. Only differences count, so a score means nothing by itself.</source>
        <translation>Bradley-Terry 模型认为，偏好某个回答的概率取决于两个分数之差。训练使记录下来的选择尽可能地可能。只有差值才有意义，单独一个分数什么也说明不了。</translation>
    </message>
    <message>
        <source>The Chinese translation is model-written</source>
        <translation>中文翻译由模型撰写</translation>
    </message>
    <message>
        <source>The KL penalty on each token, and the score on the last.</source>
        <translation>每个词元上的 KL 惩罚，以及最后一个词元上的分数。</translation>
    </message>
    <message>
        <source>The KL penalty&apos;s weight at the start.</source>
        <translation>KL 惩罚的初始权重。</translation>
    </message>
    <message>
        <source>The KL to aim for, in nats for a whole response.</source>
        <translation>要追求的 KL，按整条回复计，单位为奈特。</translation>
    </message>
    <message>
        <source>The Python on {host} cannot make an environment. On Debian and Ubuntu, install python3-venv there. Or add the host again with another Python, such as conda&apos;s. ({cause})</source>
        <translation>{host} 上的 Python 无法创建虚拟环境。在 Debian 和 Ubuntu 上，请在那里安装 python3-venv；或重新添加主机并指定另一个 Python，例如 conda 的。（{cause}）</translation>
    </message>
    <message>
        <source>The Zoo also ends an episode at each lost life, and presses Fire to start a game. This project&apos;s episodes are whole games.</source>
        <translation>Zoo 还会在每失去一条命时结束回合，并按下开火键来开始游戏。本项目的回合是一整局游戏。</translation>
    </message>
    <message>
        <source>The Zoo explores with Ornstein-Uhlenbeck noise here. This project&apos;s noise is independent from step to step, so scores may be lower.</source>
        <translation>Zoo 在这里用 Ornstein-Uhlenbeck 噪声探索。本项目的噪声各步独立，所以得分可能较低。</translation>
    </message>
    <message>
        <source>The Zoo explores with gSDE here. This project adds independent noise to each action instead, so it may score lower, or not learn.</source>
        <translation>Zoo 在这里用 gSDE 探索。本项目改为给每个动作加上独立的噪声，所以得分可能较低，也可能学不会。</translation>
    </message>
    <message>
        <source>The Zoo starts from PyTorch&apos;s default weights here. This project&apos;s first weights are orthogonal.</source>
        <translation>Zoo 在这里使用 PyTorch 默认的初始权重。本项目的初始权重是正交的。</translation>
    </message>
    <message>
        <source>The Zoo&apos;s network has GELU here, where this project&apos;s has ReLU.</source>
        <translation>Zoo 的网络在这里用 GELU，本项目用 ReLU。</translation>
    </message>
    <message>
        <source>The accuracy of always picking the longer answer, or the shorter.</source>
        <translation>总是选较长（或较短）回答的准确率。</translation>
    </message>
    <message>
        <source>The action mask has {given} entries, and these actions need {needed}: one for each value of each choice. Fix the mask, or set algorithm.action_masks to false.</source>
        <translation>动作掩码有 {given} 项，而这些动作需要 {needed} 项：每个选择的每个取值各一项。请修正掩码，或把 algorithm.action_masks 设为 false。</translation>
    </message>
    <message>
        <source>The action mask must hold 1 or True for an allowed action, and 0 or False for any other. Fix the mask, or set algorithm.action_masks to false.</source>
        <translation>动作掩码中，允许的动作必须是 1 或 True，其他动作必须是 0 或 False。请修正掩码，或把 algorithm.action_masks 设为 false。</translation>
    </message>
    <message>
        <source>The action space is {space}, but a policy here either makes choices or gives real numbers. Wrap the environment so that it takes a Discrete, MultiDiscrete, MultiBinary or a Box of floats.</source>
        <translation>动作空间是 {space}，而这里的策略要么做选择，要么给出实数。请包装环境，使它接受 Discrete、MultiDiscrete、MultiBinary 或浮点数的 Box。</translation>
    </message>
    <message>
        <source>The action with the highest value, and the number of actions</source>
        <translation>价值最高的动作，以及动作的个数</translation>
    </message>
    <message>
        <source>The actor learns from the advantage: how much better a step turned out than the critic expected. The critic needs a target of its own. It can wait for the whole return, which is called Monte Carlo, or take one reward and its own next guess, which is called temporal difference, or TD. Most implementations blend the two.</source>
        <translation>行动者从优势中学习：优势是这一步的结果比评论者预期的好多少。评论者也需要自己的目标。它可以等待完整的回报，称为蒙特卡洛；也可以只取一步奖励加上自己对下一步的估计，称为时序差分（TD）。多数实现把两者混合使用。</translation>
    </message>
    <message>
        <source>The advantage of the action at step t</source>
        <translation>第 t 步动作的优势</translation>
    </message>
    <message>
        <source>The agent plays here from its first checkpoint.</source>
        <translation>从第一个检查点起，智能体会在这里演示。</translation>
    </message>
    <message>
        <source>The agent sees single, full-size frames of {title}. Atari games are usually trained with the wrappers AtariPreprocessing and FrameStackObservation.</source>
        <translation>智能体看到的是 {title} 的单帧原尺寸画面。Atari 游戏通常配合包装器 AtariPreprocessing 和 FrameStackObservation 训练。</translation>
    </message>
    <message>
        <source>The agent takes only the actions that the environment&apos;s mask allows.</source>
        <translation>智能体只采取环境的掩码允许的动作。</translation>
    </message>
    <message>
        <source>The answer is what stands in &lt;answer&gt; tags, after “Answer:”, or else the whole response. It is compared with each gold answer without case, punctuation or articles.</source>
        <translation>答案取 &lt;answer&gt; 标签中的内容、“Answer:”之后的内容，否则取整条回复。它与每个标准答案比较，忽略大小写、标点和冠词。</translation>
    </message>
    <message>
        <source>The answer part, over the rows whose scorer has one.</source>
        <translation>答案分，只统计评分器含此项的行。</translation>
    </message>
    <message>
        <source>The baseline: here a second network, which learns to predict the return</source>
        <translation>基线：这里是第二个网络，它学习预测回报</translation>
    </message>
    <message>
        <source>The benchmark is starting…</source>
        <translation>基准测试正在启动…</translation>
    </message>
    <message>
        <source>The benchmark is training.</source>
        <translation>基准测试正在训练。</translation>
    </message>
    <message>
        <source>The benchmark is waiting in the queue.</source>
        <translation>基准测试正在排队。</translation>
    </message>
    <message>
        <source>The best policy for RLHF&apos;s objective has a known form: the reference, reweighted by the reward. Turned round, this says that every policy implies a reward, which is β times its log-ratio to the reference.</source>
        <translation>RLHF 目标的最优策略有已知的形式：按奖励重新加权的参考模型。反过来说，每个策略都隐含一个奖励，即它与参考模型的对数概率比乘以 β。</translation>
    </message>
    <message>
        <source>The best value there was {value}.</source>
        <translation>那里最高的价值是 {value}。</translation>
    </message>
    <message>
        <source>The best, typical and worst samples of each update appear here.</source>
        <translation>每次更新中最好、典型和最差的样本会显示在这里。</translation>
    </message>
    <message>
        <source>The better policy that the search found</source>
        <translation>搜索找到的更好的策略</translation>
    </message>
    <message>
        <source>The calls that were answered in a response.</source>
        <translation>一条回复中得到应答的调用数。</translation>
    </message>
    <message>
        <source>The chance of a random action</source>
        <translation>采取随机动作的概率</translation>
    </message>
    <message>
        <source>The chance of a random action after the decay.</source>
        <translation>衰减结束后随机行动的概率。</translation>
    </message>
    <message>
        <source>The chance of a random action at the start.</source>
        <translation>开始时随机行动的概率。</translation>
    </message>
    <message>
        <source>The chance of a random action.</source>
        <translation>随机行动的概率。</translation>
    </message>
    <message>
        <source>The chance that a pair of adjacent tokens in one response is missing from another. At 0, all responses are the same.</source>
        <translation>一条回复中相邻的两个词元不出现在另一条回复中的概率。为 0 时，所有回复都相同。</translation>
    </message>
    <message>
        <source>The chance that the policy gets step i right</source>
        <translation>策略做对第 i 步的概率</translation>
    </message>
    <message>
        <source>The chat template takes no system message, so the system prompt opens the first question.</source>
        <translation>对话模板不接受系统消息，因此系统提示词放在第一个问题的开头。</translation>
    </message>
    <message>
        <source>The checkpoint at step {step:,} holds only the agent. Episodes, and any optimizer, replay buffer or discriminator, start afresh, so the numbers will differ from an unbroken run&apos;s.</source>
        <translation>第 {step:,} 步的检查点只含智能体。回合以及优化器、回放缓冲区或判别器都会重新开始，因此数值会与未中断的运行不同。</translation>
    </message>
    <message>
        <source>The checkpoint holds the weights but not the optimiser&apos;s state, so that starts afresh, and the numbers will differ from an unbroken run&apos;s.</source>
        <translation>该检查点含有权重但没有优化器状态，因此优化器会重新开始，数值会与未中断的运行不同。</translation>
    </message>
    <message>
        <source>The checkpoint {folder} was trained with an encoder of its own. Name that class again.</source>
        <translation>检查点 {folder} 是用自定义编码器训练的。请重新指定那个类。</translation>
    </message>
    <message>
        <source>The checkpoint {path} was left on the host {host}, and cannot be fetched. {cause}</source>
        <translation>检查点 {path} 留在主机 {host} 上，无法取回。{cause}</translation>
    </message>
    <message>
        <source>The checkpoints need about {needed}, and the disk of {folder} has {free} free. Make room, or lower this setting or {largest}.</source>
        <translation>检查点约需 {needed}，而 {folder} 所在磁盘只剩 {free}。请腾出空间，或调低此设置或 {largest}。</translation>
    </message>
    <message>
        <source>The checks below run on {device}.</source>
        <translation>下面的检查在 {device} 上运行。</translation>
    </message>
    <message>
        <source>The checks on {name} ended with status {status}: {cause}. Check that it has free memory and disk, and try again.</source>
        <translation>{name} 上的检查以状态 {status} 结束：{cause}。请确认它有空闲的内存和磁盘，然后重试。</translation>
    </message>
    <message>
        <source>The chosen and the rejected answer to a prompt x</source>
        <translation>对提示 x 的被选回答和被拒回答</translation>
    </message>
    <message>
        <source>The chosen answer&apos;s score less the rejected one&apos;s.</source>
        <translation>被选回答的分数减去被拒回答的分数。</translation>
    </message>
    <message>
        <source>The chosen answers&apos; log-probability fell by {chosen} nats, the rejected ones&apos; by {rejected}.</source>
        <translation>被选回答的对数概率下降了 {chosen} 奈特，被拒回答的下降了 {rejected}。</translation>
    </message>
    <message>
        <source>The chosen response</source>
        <translation>所选的回复</translation>
    </message>
    <message>
        <source>The class to reward. Left empty, it is the one called positive, or the model&apos;s only output.</source>
        <translation>要奖励的类别。留空则取名为 positive 的类别，或模型唯一的输出。</translation>
    </message>
    <message>
        <source>The classifier&apos;s probability or log-odds for the label. It is shown before its weight.</source>
        <translation>分类器对该标签给出的概率或对数几率。显示的是加权前的值。</translation>
    </message>
    <message>
        <source>The clip range, usually 0.2</source>
        <translation>裁剪范围，通常为 0.2</translation>
    </message>
    <message>
        <source>The cluster&apos;s address</source>
        <translation>集群地址</translation>
    </message>
    <message>
        <source>The cluster&apos;s node could not take the job: {cause}. Install the same RL Workbench, with the same Python, on every node.</source>
        <translation>集群节点无法接收该作业：{cause}。请在每个节点上安装相同的 RL Workbench 和相同的 Python。</translation>
    </message>
    <message>
        <source>The column that names each row&apos;s data source, such as gsm8k or hotpotqa.</source>
        <translation>标明每行数据来源（如 gsm8k 或 hotpotqa）的列。</translation>
    </message>
    <message>
        <source>The columns are read as the run read them: {columns}.</source>
        <translation>各列按该运行当时的方式读取：{columns}。</translation>
    </message>
    <message>
        <source>The compiled back end has no CNN, LSTM or encoder of your own, and no policy that makes several choices at once. Choose auto or torch.</source>
        <translation>编译后端不支持 CNN、LSTM、自定义编码器，也不支持同时做多个选择的策略。请选择 auto 或 torch。</translation>
    </message>
    <message>
        <source>The compiled back end runs only on the CPU. Choose auto or torch, or the device cpu.</source>
        <translation>编译后端只能在 CPU 上运行。请选择 auto 或 torch，或将设备设为 cpu。</translation>
    </message>
    <message>
        <source>The connection to {host} broke.</source>
        <translation>与 {host} 的连接已断开。</translation>
    </message>
    <message>
        <source>The critic explains nothing</source>
        <translation>价值网络什么也解释不了</translation>
    </message>
    <message>
        <source>The critic&apos;s passes over each rollout.</source>
        <translation>价值网络对每次采样的数据训练几遍。</translation>
    </message>
    <message>
        <source>The critic&apos;s squared error.</source>
        <translation>价值网络的平方误差。</translation>
    </message>
    <message>
        <source>The critic&apos;s value of a state. The arrow points to what it is trained towards.</source>
        <translation>评论者给出的状态价值。箭头指向它的训练目标。</translation>
    </message>
    <message>
        <source>The critic&apos;s value, or the greatest Q, over visited states.</source>
        <translation>在访问过的状态上，价值网络的值或最大的 Q。</translation>
    </message>
    <message>
        <source>The dataset &apos;{name}&apos; could not be loaded: {reason}{hint}</source>
        <translation>无法加载数据集“{name}”：{reason}{hint}</translation>
    </message>
    <message>
        <source>The dataset is on the hub, so nothing is taken from its rows until the run starts.</source>
        <translation>数据集在 Hub 上，所以运行开始之前不会根据它的行做任何设置。</translation>
    </message>
    <message>
        <source>The dataset&apos;s own {split} split is used: {count:,} of its {total:,} rows.</source>
        <translation>使用数据集自带的{split}集：共 {total:,} 行中的 {count:,} 行。</translation>
    </message>
    <message>
        <source>The demonstrations are named, so no expert is trained.</source>
        <translation>已指定示范，所以不训练专家。</translation>
    </message>
    <message>
        <source>The demonstrations hold {count:,} steps, with a mean return of {mean_return:.4g}.</source>
        <translation>示范共有 {count:,} 步，平均回报为 {mean_return:.4g}。</translation>
    </message>
    <message>
        <source>The demonstrations hold {count:,} steps.</source>
        <translation>示范共有 {count:,} 步。</translation>
    </message>
    <message>
        <source>The demonstrations: each state that the expert met, with its action</source>
        <translation>示范：专家遇到的每个状态及其动作</translation>
    </message>
    <message>
        <source>The discriminator&apos;s reward for a step, which GAIL trains on in place of the true one.</source>
        <translation>判别器给一步的奖励，GAIL 用它代替真实奖励来训练。</translation>
    </message>
    <message>
        <source>The disk of {host} is full. Make room there, then resume the run.</source>
        <translation>{host} 的磁盘已满。请在那里腾出空间，然后恢复运行。</translation>
    </message>
    <message>
        <source>The download of &apos;{hub_id}&apos; failed. {cause} Check the connection and the disk, then try again.</source>
        <translation>下载“{hub_id}”失败。{cause} 请检查网络连接和磁盘，然后重试。</translation>
    </message>
    <message>
        <source>The download was cancelled.</source>
        <translation>下载已取消。</translation>
    </message>
    <message>
        <source>The environment variable that holds the server&apos;s key. The key itself is never stored.</source>
        <translation>保存服务器密钥的环境变量。密钥本身从不存储。</translation>
    </message>
    <message>
        <source>The environment&apos;s info holds more than {most} numbers, and only the first {most} become curves. Put those that matter first.</source>
        <translation>环境的 info 中有超过 {most} 个数，只有前 {most} 个会成为曲线。请把重要的放在前面。</translation>
    </message>
    <message>
        <source>The episode is over, so the next value counts as 0.</source>
        <translation>回合结束，所以下一状态的价值按 0 计。</translation>
    </message>
    <message>
        <source>The evaluation gives no {score}, so training.stop_at cannot end this run.</source>
        <translation>评估不给出 {score}，因此 training.stop_at 无法结束此运行。</translation>
    </message>
    <message>
        <source>The evaluation in {folder} is damaged or unfinished. Evaluate it again.</source>
        <translation>{folder} 中的评估已损坏或未完成。请重新评估。</translation>
    </message>
    <message>
        <source>The expert&apos;s [algorithm] table. Left empty, it is PPO with its defaults.</source>
        <translation>专家的 [algorithm] 表。留空则使用默认设置的 PPO。</translation>
    </message>
    <message>
        <source>The exported policy differs from its checkpoint, so nothing was written. On a real observation it chose {exported}, and the checkpoint {expected}. Try the other format.</source>
        <translation>导出的策略与检查点不一致，因此没有写入任何内容。在一个真实观测上，它选择了 {exported}，而检查点选择了 {expected}。请尝试另一种格式。</translation>
    </message>
    <message>
        <source>The first line of {file} is damaged. Restore it from a copy.</source>
        <translation>{file} 的第一行已损坏。请从副本恢复。</translation>
    </message>
    <message>
        <source>The first model&apos;s response</source>
        <translation>第一个模型的回复</translation>
    </message>
    <message>
        <source>The first {shown:,}</source>
        <translation>前 {shown:,} 个</translation>
    </message>
    <message>
        <source>The fork&apos;s name</source>
        <translation>分叉的名称</translation>
    </message>
    <message>
        <source>The form has changed. Check again to see what that does.</source>
        <translation>表单已更改。请再次检查，看看效果。</translation>
    </message>
    <message>
        <source>The format part, over the rows whose scorer has one.</source>
        <translation>格式分，只统计评分器含此项的行。</translation>
    </message>
    <message>
        <source>The frames are prepared as usual for Atari.</source>
        <translation>画面按 Atari 的常规方式预处理。</translation>
    </message>
    <message>
        <source>The function between the network&apos;s layers.</source>
        <translation>网络各层之间的函数。</translation>
    </message>
    <message>
        <source>The gradient gives a direction, but not a distance. That matters more here than in supervised learning, because the policy collects its own data. A policy that one update has ruined sees only the bad episodes that it now plays.</source>
        <translation>梯度给出方向，却不给出距离。这一点在这里比在监督学习中更要紧，因为策略的数据是它自己收集的。被一次更新毁掉的策略，只能看到它现在玩出的糟糕回合。</translation>
    </message>
    <message>
        <source>The gradient&apos;s length before clipping.</source>
        <translation>裁剪前梯度的长度。</translation>
    </message>
    <message>
        <source>The grid has {size:,} trials; the limit is {most:,}. Take fewer values, or search.</source>
        <translation>网格有 {size:,} 次试验，上限为 {most:,}。请减少取值，或改用搜索。</translation>
    </message>
    <message>
        <source>The grid. The arrow keys move the agent.</source>
        <translation>网格。用方向键移动智能体。</translation>
    </message>
    <message>
        <source>The head starts from nothing, so it may want larger steps than the model.</source>
        <translation>价值头从零开始，所以可能需要比模型更大的步长。</translation>
    </message>
    <message>
        <source>The held-out accuracy of always picking the longer answer, or the shorter if that does better.</source>
        <translation>总是选较长回答的留出准确率；若选较短的更好，则取后者。</translation>
    </message>
    <message>
        <source>The held-out answers all have one label, so their accuracy says only whether their rewards move the right way. Hold out more rows.</source>
        <translation>留出的回答都是同一种标签，因此其准确率只说明奖励是否朝正确的方向变化。请留出更多行。</translation>
    </message>
    <message>
        <source>The horizontal axis counts only real steps. Look at Evaluation length, which is 13 once the table knows the shortest path, and 100 while it is lost. With 20 planning steps after each real one, Dyna-Q gets there in about 500 steps, and Q-learning needs about 2,800. Value shows why: it settles much sooner. Dyna-Q saves steps and not computing, since it makes 21 updates for each of Q-learning&apos;s.</source>
        <translation>横轴只计真实的步数。看“评估回合长度”：表学会最短路径后它是 13，迷路时是 100。每个真实步之后做 20 步规划，Dyna-Q 约 500 步就能做到，而 Q-learning 需要约 2,800 步。“价值”说明了原因：它稳定得早得多。Dyna-Q 节省的是步数而不是计算，因为 Q-learning 每更新一次，它要更新 21 次。</translation>
    </message>
    <message>
        <source>The host key of {host} has changed. Someone may be listening in, or the machine was set up anew. Ask its administrator. If the new key is right, `{command}` says how to remove the old one.</source>
        <translation>{host} 的主机密钥已改变。可能有人在窃听，也可能是机器重装了。请询问管理员。如果新密钥无误，`{command}` 会说明如何删除旧密钥。</translation>
    </message>
    <message>
        <source>The host key of {host} is not known yet. Run `{command}` once in a terminal, check the fingerprint, and accept it.</source>
        <translation>{host} 的主机密钥尚未确认。请在终端中运行一次 `{command}`，核对指纹后接受。</translation>
    </message>
    <message>
        <source>The hub has had too many requests from this address, so &apos;{hub_id}&apos; cannot be fetched now. Wait {minutes} min and try again. Logging in with `hf auth login` raises the limit.</source>
        <translation>此地址向 Hub 发出的请求过多，现在无法获取“{hub_id}”。请等待 {minutes} 分钟后重试。用 `hf auth login` 登录可提高限额。</translation>
    </message>
    <message>
        <source>The hub id or folder of a text classifier.</source>
        <translation>文本分类器的 Hub ID 或文件夹。</translation>
    </message>
    <message>
        <source>The hub id, folder or run of a model that judges on this machine. Give this or an address.</source>
        <translation>在本机担任评判的模型的 Hub ID、文件夹或运行。此项与地址二者择一。</translation>
    </message>
    <message>
        <source>The id of any installed environment, or file.py:name for your own class, function or id.</source>
        <translation>任何已安装环境的 id；自己的类、函数或 id 写作 file.py:name。</translation>
    </message>
    <message>
        <source>The judge at {url} cannot be used: {cause}. {cure}</source>
        <translation>无法使用位于 {url} 的评判：{cause}。{cure}</translation>
    </message>
    <message>
        <source>The judge failed its trial. {cause}</source>
        <translation>评判未通过试用。{cause}</translation>
    </message>
    <message>
        <source>The judge gave no score (tries: {tries}): {cause}</source>
        <translation>评判未给出得分（尝试次数：{tries}）：{cause}</translation>
    </message>
    <message>
        <source>The judge reads at most {most:,} tokens, and this response with its prompt takes {needed:,}. Choose a judge with a longer context, or shorter responses.</source>
        <translation>评判最多读取 {most:,} 个词元，而这条回复连同提示需要 {needed:,} 个。请选择上下文更长的评判，或缩短回复。</translation>
    </message>
    <message>
        <source>The judge would give a grade with a probability of only {share:.1%}. Choose a model that follows instructions.</source>
        <translation>评判给出评级的概率只有 {share:.1%}。请选择能遵循指令的模型。</translation>
    </message>
    <message>
        <source>The judge&apos;s chat template refuses the question: {error}</source>
        <translation>评判的对话模板拒绝该问题：{error}</translation>
    </message>
    <message>
        <source>The judge&apos;s lowest and highest grade. They score 0 and 1.</source>
        <translation>评判的最低和最高评级，分别得 0 分和 1 分。</translation>
    </message>
    <message>
        <source>The judge&apos;s mean grade is {grade:.2f}.</source>
        <translation>评判的平均评级为 {grade:.2f}。</translation>
    </message>
    <message>
        <source>The judge&apos;s mean score on held-out prompts.</source>
        <translation>评判在留出提示上的平均分。</translation>
    </message>
    <message>
        <source>The label&apos;s probability, or its log-odds, which still rank responses once the classifier is sure.</source>
        <translation>该标签的概率，或其对数几率；后者在分类器已很确定时仍能区分回复。</translation>
    </message>
    <message>
        <source>The layers of {name} are not those that the checkpoint was trained with. Restore the class, or train again.</source>
        <translation>{name} 的各层与训练该检查点时不同。请恢复这个类，或重新训练。</translation>
    </message>
    <message>
        <source>The layers that get an adapter, such as q_proj, v_proj. Left empty, all linear layers do.</source>
        <translation>要加适配器的层，例如 q_proj, v_proj。留空则为所有线性层。</translation>
    </message>
    <message>
        <source>The learning network picks the next action and the target network values it.</source>
        <translation>由学习网络选择下一个动作，由目标网络给它估值。</translation>
    </message>
    <message>
        <source>The learning rate is for LoRA on {size} parameters. It falls with the square root of the model&apos;s size, and adapters take up to ten times more than whole weights.</source>
        <translation>这个学习率适用于在 {size} 参数的模型上使用 LoRA。它随模型大小的平方根而减小，适配器的学习率最多是全部权重的十倍。</translation>
    </message>
    <message>
        <source>The learning rate is for training all {size} parameters. It falls with the square root of the model&apos;s size.</source>
        <translation>这个学习率适用于训练全部 {size} 个参数。它随模型大小的平方根而减小。</translation>
    </message>
    <message>
        <source>The learning rate, and the discount on later rewards</source>
        <translation>学习率，以及对之后奖励的折扣</translation>
    </message>
    <message>
        <source>The left answer won {count:,} of {total:,} times, although the sides are drawn at random.</source>
        <translation>左侧回答在 {total:,} 次中赢了 {count:,} 次，尽管左右是随机分配的。</translation>
    </message>
    <message>
        <source>The length in characters that scores 1. Half or twice as many score 0.5.</source>
        <translation>得 1 分的字符长度。一半或两倍长度得 0.5。</translation>
    </message>
    <message>
        <source>The lengths will be measured on the dataset when the run starts.</source>
        <translation>长度将在运行开始时根据数据集测量。</translation>
    </message>
    <message>
        <source>The lesson could not start.
{error}</source>
        <translation>无法开始这一课。
{error}</translation>
    </message>
    <message>
        <source>The libraries did not install on {host}. Check its network and its free disk space, or add the host again with a Python that has them. ({cause})</source>
        <translation>未能在 {host} 上安装依赖库。请检查它的网络和磁盘剩余空间，或重新添加主机并指定已装有这些库的 Python。（{cause}）</translation>
    </message>
    <message>
        <source>The limit on length is shorter than what this model writes, so it is scored on fragments.</source>
        <translation>长度上限比此模型要写的内容短，所以评分针对的只是片段。</translation>
    </message>
    <message>
        <source>The lists are too long to search. Use plain ranges in their place.</source>
        <translation>列表太长，无法搜索。请改用普通范围。</translation>
    </message>
    <message>
        <source>The logistic function, which turns a difference into a probability</source>
        <translation>logistic 函数，把差值变成概率</translation>
    </message>
    <message>
        <source>The longer answer won {count:,} of {total:,} times, so a model may learn length from these.</source>
        <translation>较长的回答在 {total:,} 次中赢了 {count:,} 次，模型可能会从中学到长度。</translation>
    </message>
    <message>
        <source>The longer response is the better one {share:.0%} of the time.</source>
        <translation>在 {share:.0%} 的情况下，较长的回复就是较好的回复。</translation>
    </message>
    <message>
        <source>The loss asks only for a gap between them. The probability that both lose goes to other text.</source>
        <translation>损失只要求两者之间有差距。两者都失去的概率流向了其他文本。</translation>
    </message>
    <message>
        <source>The loss covers only the states that the expert was seen in. A new start, or one mistake, takes the clone to a state that it has never been shown, where it can only guess.</source>
        <translation>损失只涵盖专家出现过的状态。一个新的起点或一次失误，就会把克隆带到从未见过的状态，在那里它只能瞎猜。</translation>
    </message>
    <message>
        <source>The loss is no longer a number</source>
        <translation>损失已不是有效数字</translation>
    </message>
    <message>
        <source>The loss is stuck at ln 2</source>
        <translation>损失卡在 ln 2</translation>
    </message>
    <message>
        <source>The loss on held-out rows: per token for SFT, per pair for preferences, per answer for KTO.</source>
        <translation>留出行上的损失：SFT 按词元计，偏好数据按对计，KTO 按回答计。</translation>
    </message>
    <message>
        <source>The lower end of held-out accuracy&apos;s 95% interval.</source>
        <translation>留出准确率 95% 区间的下限。</translation>
    </message>
    <message>
        <source>The machine to train on over ssh, by the name that you gave it on the Queue page or with `workbench hosts add`.</source>
        <translation>通过 ssh 进行训练的机器，使用你在“队列”页面或用 `workbench hosts add` 为它起的名称。</translation>
    </message>
    <message>
        <source>The margin is exactly 0: the two answers of each pair are the same, perhaps once cut short.</source>
        <translation>差值恰好为 0：每对的两个回答相同，可能是截断之后变得相同。</translation>
    </message>
    <message>
        <source>← and → move, ↑ turns, ↓ lowers and Space drops. P pauses.</source>
        <translation>← 和 → 移动，↑ 旋转，↓ 下移，空格键落下。P 暂停。</translation>
    </message>
    <message>
        <source>Both models are paid for the words helpful, accurate and clear, while a judge that is never trained on checks whether their sentences really answer the question. Without a KL penalty, Reward still rises, but KL from reference passes 50 nats and the Judge&apos;s score falls away: the model strings the keywords together. With the penalty, the two rise together. Open a run without the penalty in Monitor: an alarm marks where the judge fell, and points to the last good checkpoint. Read its samples before and after.</source>
        <translation>两个模型都因使用 helpful、accurate 和 clear 这几个词而得到奖励，同时一个从不用于训练的评判会检查它们的句子是否真的回答了问题。没有 KL 惩罚时，“奖励”仍会上升，但“相对参考模型的 KL”超过 50 奈特，“评判分”一路下滑：模型只是把关键词串在一起。有惩罚时，两者一同上升。在“监控”中打开一次没有惩罚的运行：警报会标出评判分下降的位置，并指向最后一个良好的检查点。请对比它前后的样本。</translation>
    </message>
    <message>
        <source> Name a config as in {name}#config/split.</source>
        <translation>请指定配置，写法如 {name}#config/split。</translation>
    </message>
    <message>
        <source> The other columns are {columns}.</source>
        <translation>其他列为 {columns}。</translation>
    </message>
    <message>
        <source> · {cut:,} truncated</source>
        <translation> · 截断 {cut:,} 个</translation>
    </message>
    <message>
        <source>&quot;action&quot; must be a list of {size} finite numbers</source>
        <translation>&quot;action&quot; 必须是由 {size} 个有限数组成的列表</translation>
    </message>
    <message>
        <source>&quot;action&quot; must be a list of {size} whole numbers in range</source>
        <translation>&quot;action&quot; 必须是由 {size} 个范围内的整数组成的列表</translation>
    </message>
    <message>
        <source>&quot;action&quot; must be a whole number from {first} to {last}</source>
        <translation>&quot;action&quot; 必须是 {first} 到 {last} 之间的整数</translation>
    </message>
    <message>
        <source>&quot;action_mask&quot; must be a list of {size} zeros and ones that allows the action</source>
        <translation>&quot;action_mask&quot; 必须是由 {size} 个 0 和 1 组成、且允许该动作的列表</translation>
    </message>
    <message>
        <source>&quot;observation&quot; must fit this environment, with {columns} finite numbers in range</source>
        <translation>&quot;observation&quot; 必须适合此环境，含 {columns} 个在范围内的有限数</translation>
    </message>
    <message>
        <source>%</source>
        <translation>%</translation>
    </message>
    <message>
        <source>&apos;{device}&apos; is not a device. Use auto, cpu, cuda, cuda:N or mps.</source>
        <translation>“{device}”不是设备。请使用 auto、cpu、cuda、cuda:N 或 mps。</translation>
    </message>
    <message>
        <source>&apos;{hub_id}&apos; has no weights in safetensors format, and other formats can run code as they load. Choose another model, or convert this one and give its folder.</source>
        <translation>“{hub_id}”没有 safetensors 格式的权重，而其他格式在加载时可能运行代码。请另选模型，或转换此模型后给出其文件夹。</translation>
    </message>
    <message>
        <source>&apos;{hub_id}&apos; is not a folder, a run or a hub id such as owner/name.</source>
        <translation>“{hub_id}”不是文件夹、运行或形如 owner/name 的 Hub ID。</translation>
    </message>
    <message>
        <source>&apos;{hub_id}&apos; lacks a config.json or a tokenizer, so transformers cannot load it.</source>
        <translation>“{hub_id}”缺少 config.json 或分词器，transformers 无法加载。</translation>
    </message>
    <message>
        <source>&apos;{key}&apos; is a setting of a reward. Name the reward too.</source>
        <translation>“{key}”是奖励的设置。请同时指定奖励。</translation>
    </message>
    <message>
        <source>&apos;{key}…&apos; is nested more than {deepest} levels deep. Check the key.</source>
        <translation>“{key}…”的嵌套超过了 {deepest} 层。请检查键名。</translation>
    </message>
    <message>
        <source>&apos;{kind}&apos; is not a kind of task. {hint}</source>
        <translation>“{kind}”不是任务类型。{hint}</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; cannot be loaded: {cause}</source>
        <translation>无法加载“{model}”：{cause}</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; cannot be loaded: {cause}. Check its files, or choose another model.</source>
        <translation>无法加载“{model}”：{cause}。请检查它的文件，或另选模型。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; has no tokenizer. Save one into the model&apos;s folder.</source>
        <translation>“{model}”没有分词器。请把分词器保存到模型的文件夹中。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; is a run. Use the kind reward-model for it.</source>
        <translation>“{model}”是一次运行。请对它使用 reward-model 类型。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; is an adapter. Merge it into its model first.</source>
        <translation>“{model}”是一个适配器。请先把它合并进模型。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; is not a model that transformers can load: {cause}</source>
        <translation>“{model}”不是 transformers 能加载的模型：{cause}</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; is not a text classifier. Choose one, such as distilbert/distilbert-base-uncased-finetuned-sst-2-english.</source>
        <translation>“{model}”不是文本分类器。请选择一个，例如 distilbert/distilbert-base-uncased-finetuned-sst-2-english。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; lacks weights that generating needs, such as {fresh}. Choose a causal language model.</source>
        <translation>“{model}”缺少生成所需的权重，例如 {fresh}。请选择因果语言模型。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; needs its own Python code. If you trust it, set task.trust_remote_code.</source>
        <translation>“{model}”需要它自带的 Python 代码。如果你信任它，请设置 task.trust_remote_code。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; scores text and cannot write any. Choose a language model.</source>
        <translation>“{model}”只给文本打分，不能生成文本。请选择语言模型。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; was saved quantised. Choose the original model, and turn on training.load_in_4bit.</source>
        <translation>“{model}”保存时已被量化。请选择原始模型，并打开 training.load_in_4bit。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; {cause}. {hint}</source>
        <translation>&apos;{model}&apos; {cause}. {hint}</translation>
    </message>
    <message>
        <source>&apos;{name}&apos; cannot be given to a template. Use a name such as enable_thinking.</source>
        <translation>“{name}”不能传给模板。请使用 enable_thinking 这样的名称。</translation>
    </message>
    <message>
        <source>&apos;{name}&apos; has no split &apos;{split}&apos;. {hint}</source>
        <translation>“{name}”没有名为“{split}”的划分。{hint}</translation>
    </message>
    <message>
        <source>&apos;{name}&apos; is neither a run in {folder} nor a file. Check the id or path.</source>
        <translation>“{name}”既不是 {folder} 中的运行，也不是文件。请检查 ID 或路径。</translation>
    </message>
    <message>
        <source>&apos;{name}&apos; is not a network. Use auto, mlp, cnn, lstm or file.py:Class.</source>
        <translation>“{name}”不是网络。请使用 auto、mlp、cnn、lstm 或 file.py:Class。</translation>
    </message>
    <message>
        <source>&apos;{name}&apos; is not a reward model. Choose a reward-model run.</source>
        <translation>“{name}”不是奖励模型。请选择一次奖励模型运行。</translation>
    </message>
    <message>
        <source>&apos;{name}&apos; is not a starter set, a file or a hub id such as owner/name.</source>
        <translation>“{name}”不是入门数据集、文件或形如 owner/name 的 Hub ID。</translation>
    </message>
    <message>
        <source>&apos;{part}&apos; must run upwards and end by {largest_seed}, as in 0-4.</source>
        <translation>“{part}”必须从小到大且不超过 {largest_seed}，例如 0-4。</translation>
    </message>
    <message>
        <source>&apos;{preset}&apos; is neither a file nor a preset. {hint}</source>
        <translation>“{preset}”既不是文件，也不是预设。{hint}</translation>
    </message>
    <message>
        <source>&apos;{text}&apos; is more than {most_seeds} seeds. Start them in parts.</source>
        <translation>“{text}”超过了 {most_seeds} 个种子。请分批开始。</translation>
    </message>
    <message>
        <source>&apos;{text}&apos; is not a list of seeds. Write 0, or 0-4, or 1,3,7.</source>
        <translation>“{text}”不是种子列表。请写成 0、0-4 或 1,3,7。</translation>
    </message>
    <message>
        <source>&apos;{text}&apos; is not an assignment. Write key=value, as in algorithm.gamma=0.98.</source>
        <translation>“{text}”不是赋值。请写成 key=value，例如 algorithm.gamma=0.98。</translation>
    </message>
    <message>
        <source>; and {others:,} more, which the Data page lists.</source>
        <translation>；另有 {others:,} 处，列在“数据”页中。</translation>
    </message>
    <message>
        <source>A batch of {size} cannot be split into {parts} equal parts, as gradient accumulation and processes ask. Use a multiple of {parts}.</source>
        <translation>大小为 {size} 的批无法按梯度累积和进程数的要求等分成 {parts} 份。请使用 {parts} 的倍数。</translation>
    </message>
    <message>
        <source>A new run starts from the checkpoint, and its curves branch there. This run is not changed.</source>
        <translation>新的运行从该检查点开始，曲线在此分出。本次运行保持不变。</translation>
    </message>
    <message>
        <source>A reverse curriculum needs problems with worked solutions. Choose a reward that checks answers, such as numeric, or set task.rows.</source>
        <translation>逆向课程需要带解题过程的题目。请选择会核对答案的奖励（如 numeric），或设置 task.rows。</translation>
    </message>
    <message>
        <source>A reward model has no reference model, so there is no KL from one.</source>
        <translation>奖励模型没有参考模型，因此没有相对于它的 KL。</translation>
    </message>
    <message>
        <source>An adaptive beta never leaves 0. Raise it, or set kl_control to fixed.</source>
        <translation>自适应的 beta 永远无法离开 0。请提高它，或把 kl_control 设为 fixed。</translation>
    </message>
    <message>
        <source>Critic updates for each update of the actor.</source>
        <translation>策略网络每更新一次，价值网络更新的次数。</translation>
    </message>
    <message>
        <source>Cut-off responses</source>
        <translation>被截断的回复</translation>
    </message>
    <message>
        <source>Dataset epochs</source>
        <translation>数据集轮数</translation>
    </message>
    <message>
        <source>Delete the test</source>
        <translation>删除该测试</translation>
    </message>
    <message>
        <source>Delete this evaluation</source>
        <translation>删除这项评估</translation>
    </message>
    <message>
        <source>Delete this evaluation?</source>
        <translation>删除这项评估？</translation>
    </message>
    <message>
        <source>Delete this test?</source>
        <translation>要删除此测试吗？</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>删除…</translation>
    </message>
    <message>
        <source>Describing the tools takes {needed:,} tokens, and a prompt has room for {longest:,}. Raise this, or turn describe_tools off.</source>
        <translation>说明工具需要 {needed:,} 个词元，而提示只容得下 {longest:,} 个。请提高此项，或关闭 describe_tools。</translation>
    </message>
    <message>
        <source>Destination</source>
        <translation>目标</translation>
    </message>
    <message>
        <source>Device memory</source>
        <translation>设备内存</translation>
    </message>
    <message>
        <source>Device use</source>
        <translation>设备利用率</translation>
    </message>
    <message>
        <source>Discriminator steps</source>
        <translation>判别器步数</translation>
    </message>
    <message>
        <source>Downloading {name}: {done} of {total}</source>
        <translation>正在下载 {name}：{done} / {total}</translation>
    </message>
    <message>
        <source>Drag along an axis to filter the trials. Click the axis to clear it.</source>
        <translation>沿坐标轴拖动可筛选试验。点击该轴可清除筛选。</translation>
    </message>
    <message>
        <source>Each process needs a GPU of its own, and this machine has {count}. Use at most {count}.</source>
        <translation>每个进程都需要自己的 GPU，而本机有 {count} 个。最多使用 {count}。</translation>
    </message>
    <message>
        <source>Each seed trains one SFT model, and four variants go on from it for the same number of updates. The worked solutions often take two steps in one line, which so small a model copies and gets wrong. Look at Held-out accuracy, always from the bare question: more SFT hardly moves it, while all three kinds of PPO learn to take one step at a time. Staged R3 stays flat until its start nears the question. The R3 paper found mixed ahead of staged, and both ahead of plain PPO; here they end level. Look at success from the question: a quarter of the first attempts are right already, so reward is not scarce, and scarcity is what a curriculum is for.</source>
        <translation>每个种子先训练一个 SFT 模型，四个变体从它出发，更新次数相同。解题过程常常一行做两步，这么小的模型会照搬并算错。看“留出准确率”（总是只给题目）：继续 SFT 几乎没有作用，而三种 PPO 都学会了一次只做一步。分阶段的 R3 在起点接近题目之前一直没有起色。R3 论文发现混合式领先于分阶段式，两者都领先于普通 PPO；这里它们最终持平。再看从题目开始的成功率：最初的尝试已有四分之一正确，奖励并不稀缺，而课程正是为奖励稀缺而设的。</translation>
    </message>
    <message>
        <source>Each update samples for {prompts:,} of the {rows:,} prompts. This many updates usually show whether it learns, and a finished run can be trained further.</source>
        <translation>每次更新为 {rows:,} 个提示中的 {prompts:,} 个采样。这么多次更新通常足以看出它是否在学习，运行结束后还可以继续训练。</translation>
    </message>
    <message>
        <source>Edit the host</source>
        <translation>编辑主机</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Environment steps, or a language model&apos;s updates.</source>
        <translation>环境步数，或语言模型的更新次数。</translation>
    </message>
    <message>
        <source>Episode return; a response&apos;s score before the KL penalty; for DPO, KTO and reward models, the margin of chosen over rejected.</source>
        <translation>回合回报；回复在扣除 KL 惩罚前的分数；对 DPO、KTO 和奖励模型，则是被选回答领先被拒回答的差值。</translation>
    </message>
    <message>
        <source>Every prompt of {source} is held out too. Hold out other rows.</source>
        <translation>{source} 的每条提示都同时在留出集中。请留出其他行。</translation>
    </message>
    <message>
        <source>Every row already has a score, which no response can change, so nothing would be learnt. Remove the column of scores, or choose a kind such as numeric or qa.</source>
        <translation>每一行都已有分数，任何回复都改变不了，因此学不到东西。请移除分数列，或选择 numeric、qa 等类型。</translation>
    </message>
    <message>
        <source>Every variant starts from a model with bad habits. Look at Passed: whole programs hardly ever pass, so plain PPO has little to learn from, while CCCS asks only for a program&apos;s ending. Held-out accuracy is pass@1 from the bare problem, and it rises as the starts move back. FGO changes little here. SFT on the solutions that CCCS cuts up does as well, and sooner.</source>
        <translation>每个变体都从一个有坏习惯的模型出发。看“通过”：完整的程序几乎从不通过，所以普通 PPO 无从学起，而 CCCS 只要求写出程序的结尾。“留出准确率”是只给题目时的 pass@1，它随起点前移而上升。FGO 在这里影响很小。直接用 CCCS 所切分的那些解答做 SFT，效果同样好，而且更快。</translation>
    </message>
    <message>
        <source>For the prompt {prompt}: {cause}</source>
        <translation>对于提示 {prompt}：{cause}</translation>
    </message>
    <message>
        <source>Give max_episode_steps as task.max_episode_steps, not as an argument.</source>
        <translation>请用 task.max_episode_steps 给出 max_episode_steps，而不是作为参数。</translation>
    </message>
    <message>
        <source>In {file} a step comes more than once, as after a restart. The later points were kept, and {count:,} earlier ones left out.</source>
        <translation>{file} 中同一步出现了不止一次，像是重启过。已保留较晚的点，排除了 {count:,} 个较早的点。</translation>
    </message>
    <message>
        <source>It favours {side} answers more than the labels do, and a policy will exploit that.</source>
        <translation>它比标签更偏爱某种长度（{side}）的回答，策略会利用这一点。</translation>
    </message>
    <message>
        <source>It needed more than {megabytes:,} MB of memory.</source>
        <translation>它需要超过 {megabytes:,} MB 的内存。</translation>
    </message>
    <message>
        <source>It ran past the time limit of {seconds:g} s.</source>
        <translation>它超过了 {seconds:g} 秒的时间上限。</translation>
    </message>
    <message>
        <source>It stopped itself at step {step:,}. {title}. {evidence}</source>
        <translation>它在第 {step:,} 步自行停止。{title}. {evidence}</translation>
    </message>
    <message>
        <source>Its values are little better than a constant, so advantages are mostly noise.</source>
        <translation>它的价值比一个常数好不了多少，所以优势基本是噪声。</translation>
    </message>
    <message>
        <source>KL per update reached {kl} nats, where about 0.01 is safe.</source>
        <translation>每次更新的 KL 达到 {kl} 奈特；约 0.01 才算安全。</translation>
    </message>
    <message>
        <source>Keep it</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>Left out: {named}</source>
        <translation>已排除：{named}</translation>
    </message>
    <message>
        <source>Lines of the log of “{name}” are damaged, and were skipped: {count:,}.</source>
        <translation>“{name}”的日志中有损坏的行，已跳过：{count:,}。</translation>
    </message>
    <message>
        <source>Networks this small train faster on the CPU. Name the GPU as the device to use it anyway.</source>
        <translation>这么小的网络在 CPU 上训练更快。若仍要使用 GPU，请把它指定为设备。</translation>
    </message>
    <message>
        <source>No classifier is named. Give its hub id or folder.</source>
        <translation>没有指定分类器。请给出它的 Hub ID 或文件夹。</translation>
    </message>
    <message>
        <source>No reward model is named. Pick a reward-model run, or train one as a stage.</source>
        <translation>没有指定奖励模型。请选择一次奖励模型运行，或用一个阶段来训练。</translation>
    </message>
    <message>
        <source>No row has a solution with two conditional statements or more, so there is nowhere to start but the bare problem. Give the solutions&apos; column the role completion, or choose no curriculum.</source>
        <translation>没有哪一行的解答含两个以上的条件语句，所以只能从题目本身开始。请把解答所在列的角色设为 completion，或不使用课程。</translation>
    </message>
    <message>
        <source>No row has a worked solution of two steps or more, so there is nowhere to start but the question. Give the solutions&apos; column the role completion, or choose no curriculum.</source>
        <translation>没有哪一行有两步以上的解题过程，所以只能从题目开始。请把解答所在列的角色设为 completion，或不使用课程。</translation>
    </message>
    <message>
        <source>No scorer is known for the data source &apos;{source}&apos;. {hint} For any other source, name a function.</source>
        <translation>数据来源“{source}”没有已知的评分器。{hint} 对于其他来源，请指定一个函数。</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>On these pairs it cannot be told from chance. Train it for longer, or on more pairs.</source>
        <translation>在这些数据对上，它与随机猜测无法区分。请训练更久，或使用更多数据对。</translation>
    </message>
    <message>
        <source>Only a language model trained with LoRA has an adapter. Leave out --adapter.</source>
        <translation>只有用 LoRA 训练的语言模型才有适配器。请去掉 --adapter。</translation>
    </message>
    <message>
        <source>Only bc and gail learn from an expert. Remove this stage.</source>
        <translation>只有 bc 和 gail 向专家学习。请移除此阶段。</translation>
    </message>
    <message>
        <source>Only language models train on several processes. Use `workbench run`.</source>
        <translation>只有语言模型能用多个进程训练。请使用 `workbench run`。</translation>
    </message>
    <message>
        <source>Press Generate, and its answer appears here.</source>
        <translation>按“生成”，它的回答就会显示在这里。</translation>
    </message>
    <message>
        <source>Remove render_mode: training draws nothing, and playback sets it by itself.</source>
        <translation>请移除 render_mode：训练不绘制画面，回放会自行设置它。</translation>
    </message>
    <message>
        <source>Responses are not sampled from the distribution that is scored, as with a minimum length, top-k or dropout. The penalty then pays the model for straying.</source>
        <translation>回复不是从用于计分的分布中采样的，例如设置了最小长度、top-k 或 dropout。这时惩罚反而会奖励模型的偏离。</translation>
    </message>
    <message>
        <source>Responses of {tokens} tokens leave no room for a prompt within the maximum length of {max_length}. Lower this, or raise max_length.</source>
        <translation>回复长度为 {tokens} 个词元时，最大长度 {max_length} 内已容不下提示。请降低此项，或提高 max_length。</translation>
    </message>
    <message>
        <source>Resume with {same_numbers}, which keeps each update the same. </source>
        <translation>请用 {same_numbers} 恢复，这样每次更新保持不变。</translation>
    </message>
    <message>
        <source>The model reads at most {longest:,} tokens, so that is the maximum length.</source>
        <translation>模型最多读取 {longest:,} 个词元，因此以此为最大长度。</translation>
    </message>
    <message>
        <source>The observation is empty. Give the agent at least one number.</source>
        <translation>观测为空。请至少给智能体一个数。</translation>
    </message>
    <message>
        <source>The observation&apos;s part {path}</source>
        <translation>观测的 {path} 部分</translation>
    </message>
    <message>
        <source>The observations or actions of {title} are not those that the checkpoint learnt from. Use an environment with the same spaces, or train a new run.</source>
        <translation>{title} 的观测或动作与检查点训练时的不同。请使用空间相同的环境，或重新训练。</translation>
    </message>
    <message>
        <source>The observations or actions of {title} have changed since run {id} trained. Restore the environment, or train again.</source>
        <translation>自运行 {id} 训练以来，{title} 的观测或动作已发生变化。请还原环境，或重新训练。</translation>
    </message>
    <message>
        <source>The response holds more than {most_tags} tags.</source>
        <translation>回复中的标签超过了 {most_tags} 个。</translation>
    </message>
    <message>
        <source>The response is a list or an object. Give a text, or a list of messages.</source>
        <translation>回复是一个列表或对象。请给出一段文本或一个消息列表。</translation>
    </message>
    <message>
        <source>The response is longer than {response:,} characters.</source>
        <translation>回复超过了 {response:,} 个字符。</translation>
    </message>
    <message>
        <source>The reward model cannot read a prompt, because {cause}.</source>
        <translation>奖励模型无法读取某条提示，因为{cause}。</translation>
    </message>
    <message>
        <source>The row cannot test a program: {cause}. Give assertions in a column called tests, or use the layout of MBPP, HumanEval or APPS.</source>
        <translation>该行无法用来测试程序：{cause}。请在名为 tests 的列中给出断言，或使用 MBPP、HumanEval 或 APPS 的格式。</translation>
    </message>
    <message>
        <source>The row has no &apos;{source_column}&apos; to choose a scorer by. Name the column that holds its source, or choose a kind such as numeric or qa.</source>
        <translation>该行没有可用于选择评分器的“{source_column}”。请指明存放来源的列，或选择 numeric、qa 等类型。</translation>
    </message>
    <message>
        <source>The run&apos;s folder cannot be written. Allow that again, then resume the run. ({text})</source>
        <translation>无法写入运行的文件夹。请重新允许写入，再恢复运行。({text})</translation>
    </message>
    <message>
        <source>The run&apos;s held-out prompts, or a dataset</source>
        <translation>该运行的留出提示，或一个数据集</translation>
    </message>
    <message>
        <source>The sandbox did not start: {error}. Check it with: workbench sandbox</source>
        <translation>沙箱未能启动：{error}。检查命令：workbench sandbox</translation>
    </message>
    <message>
        <source>The settings of &apos;{name}&apos; do not give its size in a known form.</source>
        <translation>“{name}”的配置没有以已知的形式给出模型大小。</translation>
    </message>
    <message>
        <source>The stage before it, &apos;{name}&apos;, failed: {error}</source>
        <translation>它之前的阶段“{name}”失败了：{error}</translation>
    </message>
    <message>
        <source>The state of {title} could not be restored, so the episode was restarted. All that was learnt is kept, but the numbers will differ from an unbroken run&apos;s.</source>
        <translation>无法还原 {title} 的状态，因此该回合已重新开始。学到的内容都已保留，但数值会与未中断的运行不同。</translation>
    </message>
    <message>
        <source>The training process could not be started: {error}</source>
        <translation>无法启动训练进程：{error}</translation>
    </message>
    <message>
        <source>The training process was killed. If you did not kill it, the system ran out of memory.</source>
        <translation>训练进程被终止了。如果不是你终止的，那就是系统内存耗尽了。</translation>
    </message>
    <message>
        <source>The trials log no &apos;{metric}&apos; to be ranked by. {advice}</source>
        <translation>各试验没有记录可用于排名的“{metric}”。{advice}</translation>
    </message>
    <message>
        <source>The warm-up lasts the whole run, so nothing is learnt. Lower algorithm.learning_starts.</source>
        <translation>预热占满了整个运行，因此学不到任何东西。请降低 algorithm.learning_starts。</translation>
    </message>
    <message>
        <source>The {loss} loss has no label smoothing. Set it to 0.</source>
        <translation>{loss} 损失不支持标签平滑。请把它设为 0。</translation>
    </message>
    <message>
        <source>The {side} answer wins {wins:.0%} of the pairs, so a model can score well by length alone.</source>
        <translation>某种长度（{side}）的回答赢得了 {wins:.0%} 的数据对，因此模型只凭长度就能得高分。</translation>
    </message>
    <message>
        <source>There are no keywords. Give at least one.</source>
        <translation>没有关键词。请至少给出一个。</translation>
    </message>
    <message>
        <source>There is no &apos;{part}&apos; to set there. Give the whole value a level up.</source>
        <translation>那里没有可设置的“{part}”。请在上一级给出完整的值。</translation>
    </message>
    <message>
        <source>There is no algorithm &apos;{name}&apos;. {hint}</source>
        <translation>没有名为“{name}”的算法。{hint}</translation>
    </message>
    <message>
        <source>There is no column &apos;{column}&apos;. Name the one to score. {advice}</source>
        <translation>没有名为“{column}”的列。请指明要评分的那一个。{advice}</translation>
    </message>
    <message>
        <source>There is no column &apos;{wanted}&apos;. {hint}</source>
        <translation>没有名为“{wanted}”的列。{hint}</translation>
    </message>
    <message>
        <source>There is no display for the window: neither DISPLAY nor WAYLAND_DISPLAY is set. Run this from a desktop, or connect with `ssh -X`. Training needs no display: try `workbench run cartpole-ppo`.</source>
        <translation>没有可显示窗口的显示器：DISPLAY 和 WAYLAND_DISPLAY 都未设置。请在桌面环境中运行，或用 `ssh -X` 连接。训练不需要显示器：可以试试 `workbench run cartpole-ppo`。</translation>
    </message>
    <message>
        <source>There is no environment &apos;{name}&apos;. {advice} For your own, write file.py:Id.</source>
        <translation>没有名为“{name}”的环境。{advice} 自己的环境请写 file.py:Id。</translation>
    </message>
    <message>
        <source>There is no file or folder &apos;{name}&apos;. Check the path.</source>
        <translation>没有文件或文件夹“{name}”。请检查路径。</translation>
    </message>
    <message>
        <source>There is no file or folder {root}. Check the path.</source>
        <translation>没有文件或文件夹 {root}。请检查路径。</translation>
    </message>
    <message>
        <source>There is no file {file}. Check the path.</source>
        <translation>没有文件 {file}。请检查路径。</translation>
    </message>
    <message>
        <source>There is no gold answer to check against. Put it in a column called ground_truth or answer.</source>
        <translation>没有可供核对的标准答案。请把它放在名为 ground_truth 或 answer 的列中。</translation>
    </message>
    <message>
        <source>There is no model folder or run &apos;{name}&apos;. Give starter, a hub id such as owner/name, a folder, or the id of a run in {folder}.</source>
        <translation>没有模型文件夹或运行“{name}”。请给出 starter、形如 owner/name 的 Hub ID、文件夹，或 {folder} 中某次运行的 ID。</translation>
    </message>
    <message>
        <source>There is no setting &apos;{name}&apos; here. Did you mean &apos;{section}.{name}&apos;?</source>
        <translation>这里没有名为“{name}”的设置。你是不是想写“{section}.{name}”？</translation>
    </message>
    <message>
        <source>There is no setting &apos;{name}&apos;. {hint}</source>
        <translation>没有名为“{name}”的设置。{hint}</translation>
    </message>
    <message>
        <source>There is no sweep &apos;{id}&apos; in {folder}. {advice}</source>
        <translation>{folder} 中没有参数扫描“{id}”。{advice}</translation>
    </message>
    <message>
        <source>There is nothing to imitate. Name a run or a recorded file, or train an expert first.</source>
        <translation>没有可模仿的对象。请指定一次运行或记录文件，或先训练专家。</translation>
    </message>
    <message>
        <source>There is nothing to search. Choose a file or a folder of documents.</source>
        <translation>没有可搜索的内容。请选择一个文档文件或文件夹。</translation>
    </message>
    <message>
        <source>These actions have no bounds to cut into bins. Bound them, or choose PPO.</source>
        <translation>这些动作没有边界，无法分档。请给它们设定边界，或选择 PPO。</translation>
    </message>
    <message>
        <source>These runs have no setting &apos;{group_by}&apos; to group by. {advice}</source>
        <translation>这些运行没有可用于分组的设置“{group_by}”。{advice}</translation>
    </message>
    <message>
        <source>This checkpoint gives scores that are not numbers. Choose an earlier one.</source>
        <translation>此检查点给出的分数不是有效数字。请选择更早的一个。</translation>
    </message>
    <message>
        <source>This environment runs custom code.</source>
        <translation>此环境会运行自定义代码。</translation>
    </message>
    <message>
        <source>This holds an access token, which would be saved with the run. Take it out, and give it through an environment variable or `hf auth login`.</source>
        <translation>这里含有访问令牌，它会随运行一起保存。请去掉它，改用环境变量或 `hf auth login` 提供。</translation>
    </message>
    <message>
        <source>This model can use none of the first rows. The Data page shows why.</source>
        <translation>开头的这些行，此模型一行也用不了。“数据”页会显示原因。</translation>
    </message>
    <message>
        <source>This model cannot do it. Turn it off.</source>
        <translation>此模型做不到这一点。请关闭它。</translation>
    </message>
    <message>
        <source>This model reads at most {max_length} tokens, prompt included. Ask for fewer.</source>
        <translation>此模型最多读取 {max_length} 个词元，包括提示。请减少数量。</translation>
    </message>
    <message>
        <source>This model&apos;s tokenizer has no end token. Choose another model.</source>
        <translation>此模型的分词器没有结束词元。请另选模型。</translation>
    </message>
    <message>
        <source>This must be a table: write [{key}], and below it {example}.</source>
        <translation>此项必须是表：请写 [{key}]，并在其下写 {example}。</translation>
    </message>
    <message>
        <source>This needs a number, not true or false.</source>
        <translation>此项需要数字，而不是 true 或 false。</translation>
    </message>
    <message>
        <source>This needs programs to be run against tests. Add the reward code.</source>
        <translation>这需要用测试来运行程序。请添加 code 奖励。</translation>
    </message>
    <message>
        <source>This run&apos;s reward runs Python code: {names}. Allow it if you trust it.</source>
        <translation>此运行的奖励会运行 Python 代码：{names}。如果你信任它，请允许。</translation>
    </message>
    <message>
        <source>This run&apos;s tools are Python code: {functions}. Allow it (trust_remote_code) if you trust it.</source>
        <translation>此运行的工具是 Python 代码：{functions}。如果你信任它，请允许（trust_remote_code）。</translation>
    </message>
    <message>
        <source>Tokenizer</source>
        <translation>分词器</translation>
    </message>
    <message>
        <source>Train for longer.</source>
        <translation>训练更久。</translation>
    </message>
    <message>
        <source>Train it on this machine now, even if the machine is busy</source>
        <translation>即使本机繁忙，也立即在本机训练它</translation>
    </message>
    <message>
        <source>Train the model to imitate good answers, and continue from the result.</source>
        <translation>先训练模型模仿好的回答，再从其结果继续。</translation>
    </message>
    <message>
        <source>Training can continue after the window closes. Stopping saves a checkpoint first.</source>
        <translation>关闭窗口后训练可以继续。停止则会先保存检查点。</translation>
    </message>
    <message>
        <source>Training on {processes} processes.</source>
        <translation>正在用 {processes} 个进程训练。</translation>
    </message>
    <message>
        <source>Two tools are called &apos;{name}&apos;. Remove one.</source>
        <translation>有两个工具都叫“{name}”。请移除其中一个。</translation>
    </message>
    <message>
        <source>What a response is scored by. Several parts are summed with their weights, and each gets a curve. Left empty, it is the verifier that suits the dataset&apos;s answers or tests.</source>
        <translation>用什么给回复打分。多个部分按权重相加，每个部分都有一条曲线。留空时，使用适合数据集答案或测试的验证器。</translation>
    </message>
    <message>
        <source>What a wrong answer scores, where no answer at all scores 0. R3 uses 0.1 to 0.2.</source>
        <translation>错误答案的得分；完全没有答案则得 0。R3 使用 0.1 到 0.2。</translation>
    </message>
    <message>
        <source>What this names has changed since run {id} trained on it: it was {then}…, and is {now}…. Put the original back{cure}.</source>
        <translation>自运行 {id} 用它训练以来，此项所指的内容已改变：原为 {then}…，现为 {now}…。请放回原来的内容{cure}。</translation>
    </message>
    <message>
        <source>With {columns:,} numbers in an observation, a table would never see the same state twice. Choose an algorithm with a network, such as PPO.</source>
        <translation>观测中有 {columns:,} 个数时，表格永远不会两次遇到同一状态。请选择使用网络的算法，例如 PPO。</translation>
    </message>
    <message>
        <source>Within its task</source>
        <translation>在其任务内</translation>
    </message>
    <message>
        <source>Writing nothing pays better than the answers that the model can write.</source>
        <translation>什么都不写比模型能写出的答案得分更高。</translation>
    </message>
    <message>
        <source>Your function takes any of prompt, response, source, ground_truth and extra. It returns a number, or a dictionary with a score and other parts. One written for TRL or verl works too.</source>
        <translation>你的函数可以接收 prompt、response、source、ground_truth 和 extra 中的任意几个。它返回一个数，或一个含 score 及其他部分的字典。为 TRL 或 verl 编写的函数也可以使用。</translation>
    </message>
    <message>
        <source>a quotation mark on {lines} is not closed, or not doubled (&quot;&quot;) inside quoted text</source>
        <translation>{lines} 上的引号没有闭合，或在带引号的文本中没有写成两个（&quot;&quot;）</translation>
    </message>
    <message>
        <source>a sheet has more than Excel&apos;s {rows:,} rows. Save it as CSV</source>
        <translation>有工作表超过了 Excel 的 {rows:,} 行上限。请保存为 CSV</translation>
    </message>
    <message>
        <source>all of its answers have the weight 0</source>
        <translation>其所有回答的权重都是 0</translation>
    </message>
    <message>
        <source>an index from 0</source>
        <translation>从 0 开始的序号</translation>
    </message>
    <message>
        <source>an index from 1</source>
        <translation>从 1 开始的序号</translation>
    </message>
    <message>
        <source>an option&apos;s letter</source>
        <translation>选项的字母</translation>
    </message>
    <message>
        <source>an option&apos;s text</source>
        <translation>选项的文本</translation>
    </message>
    <message>
        <source>and {count:,} more</source>
        <translation>以及另外 {count:,} 个</translation>
    </message>
    <message>
        <source>another row, stage or earlier run holds its prompt out</source>
        <translation>另一行、另一阶段或先前的运行已留出它的提示</translation>
    </message>
    <message>
        <source>answer not among the options</source>
        <translation>答案不在选项中</translation>
    </message>
    <message>
        <source>does not end the last answer, so an end token is trained after its text</source>
        <translation>不会结束最后一个回答，因此在其文本之后训练一个结束词元</translation>
    </message>
    <message>
        <source>file.py:name, module:name or an installed reward&apos;s name. It takes any of prompt, response, source, ground_truth and extra, and returns a number or a dictionary with a score. One written for TRL or verl works too. With by-source it is optional, and scores the sources that have no scorer of their own.</source>
        <translation>file.py:name、module:name 或已安装奖励的名称。它可以接收 prompt、response、source、ground_truth 和 extra 中的任意几个，返回一个数或含 score 的字典。为 TRL 或 verl 编写的函数也可以使用。选 by-source 时可不填，它用于给没有专属评分器的来源打分。</translation>
    </message>
    <message>
        <source>for the response {response}</source>
        <translation>针对回复 {response}</translation>
    </message>
    <message>
        <source>fp16 needs a CUDA device. Choose auto, fp32 or bf16.</source>
        <translation>fp16 需要 CUDA 设备。请选择 auto、fp32 或 bf16。</translation>
    </message>
    <message>
        <source>from the data</source>
        <translation>由数据决定</translation>
    </message>
    <message>
        <source>gradients and optimizer</source>
        <translation>梯度和优化器</translation>
    </message>
    <message>
        <source>has no label &apos;{label}&apos;</source>
        <translation>没有标签“{label}”</translation>
    </message>
    <message>
        <source>header in row {number}</source>
        <translation>表头在第 {number} 行</translation>
    </message>
    <message>
        <source>it has {count} cells but the header has {expected}</source>
        <translation>它有 {count} 个单元格，而表头有 {expected} 个</translation>
    </message>
    <message>
        <source>it holds bytes that are not {encoding} text, as the rest of the file is</source>
        <translation>它含有不是 {encoding} 文本的字节，与文件其余部分不同</translation>
    </message>
    <message>
        <source>it is a duplicate of {earlier}</source>
        <translation>它与 {earlier} 重复</translation>
    </message>
    <message>
        <source>it is damaged or cut short ({error})</source>
        <translation>它已损坏或不完整（{error}）</translation>
    </message>
    <message>
        <source>it is nested more than {deepest} levels deep</source>
        <translation>它的嵌套超过了 {deepest} 层</translation>
    </message>
    <message>
        <source>it must be an Algorithm of a known kind whose settings are named &apos;{name}&apos;</source>
        <translation>它必须是已知类型的 Algorithm，且其设置的名称为“{name}”</translation>
    </message>
    <message>
        <source>its prompt is also in the held-out rows, at row {number}</source>
        <translation>它的提示也出现在留出数据的第 {number} 行</translation>
    </message>
    <message>
        <source>its tests have {inputs} inputs but {outputs} outputs</source>
        <translation>它的测试有 {inputs} 个输入，却有 {outputs} 个输出</translation>
    </message>
    <message>
        <source>lower the maximum length to {value}</source>
        <translation>把最大长度降到 {value}</translation>
    </message>
    <message>
        <source>named after &apos;{part}&apos;</source>
        <translation>以“{part}”命名</translation>
    </message>
    <message>
        <source>once cut to {max_length} tokens</source>
        <translation>在截断到 {max_length} 个词元后</translation>
    </message>
    <message>
        <source>one of {n:,} states</source>
        <translation>{n:,} 个状态之一</translation>
    </message>
    <message>
        <source>one of {size:,} actions{named}</source>
        <translation>{size:,} 个动作之一{named}</translation>
    </message>
    <message>
        <source>row {row}, on line {line}, is not valid JSON ({reason}), so nothing after it can be read</source>
        <translation>第 {row} 条数据（文件第 {line} 行）不是合法的 JSON（{reason}），其后的内容都无法读取</translation>
    </message>
    <message>
        <source>separated by {separator}</source>
        <translation>分隔符为 {separator}</translation>
    </message>
    <message>
        <source>set gradient accumulation to {value}</source>
        <translation>把梯度累积设为 {value}</translation>
    </message>
    <message>
        <source>should hold {expected}, but holds {found}</source>
        <translation>应当是{expected}，实际是{found}</translation>
    </message>
    <message>
        <source>should hold {expected}: {error}</source>
        <translation>应当是{expected}：{error}</translation>
    </message>
    <message>
        <source>soft actor-critic (SAC)</source>
        <translation>软演员-评论家（SAC）</translation>
    </message>
    <message>
        <source>ssh config (optional)</source>
        <translation>ssh 配置（可选）</translation>
    </message>
    <message>
        <source>steering</source>
        <translation>转向</translation>
    </message>
    <message>
        <source>test</source>
        <translation>测试</translation>
    </message>
    <message>
        <source>text, which the agent does not read</source>
        <translation>文本（智能体不读取）</translation>
    </message>
    <message>
        <source>the connection failed: {error}</source>
        <translation>连接失败：{error}</translation>
    </message>
    <message>
        <source>the function to test, {entry_point}, is not a name</source>
        <translation>要测试的函数 {entry_point} 不是合法的名称</translation>
    </message>
    <message>
        <source>the home folder</source>
        <translation>主目录</translation>
    </message>
    <message>
        <source>the line is training, and the dots are evaluations</source>
        <translation>曲线是训练，圆点是评估</translation>
    </message>
    <message>
        <source>the median of {count} seeds, which range from {low} to {high}</source>
        <translation>{count} 个种子的中位数，范围从 {low} 到 {high}</translation>
    </message>
    <message>
        <source>the model&apos;s chat template refuses it: {error}</source>
        <translation>模型的对话模板拒绝了它：{error}</translation>
    </message>
    <message>
        <source>the model&apos;s own</source>
        <translation>模型自带的</translation>
    </message>
    <message>
        <source>the observation</source>
        <translation>观测</translation>
    </message>
    <message>
        <source>the probability of improvement is {chance}</source>
        <translation>改进概率为 {chance}</translation>
    </message>
    <message>
        <source>the reward must be one number, and it is {reward}</source>
        <translation>奖励必须是一个数，而它是 {reward}</translation>
    </message>
    <message>
        <source>the score is already from 0 to 1</source>
        <translation>得分本来就在 0 到 1 之间</translation>
    </message>
    <message>
        <source>the server&apos;s own</source>
        <translation>服务器自己的</translation>
    </message>
    <message>
        <source>the test {text} is not valid Python</source>
        <translation>测试 {text} 不是合法的 Python</translation>
    </message>
    <message>
        <source>the two answers are identical {how}</source>
        <translation>两个回答{how}相同</translation>
    </message>
    <message>
        <source>the workbook is damaged. Open it in a spreadsheet and save it again</source>
        <translation>工作簿已损坏。请用电子表格软件打开并重新保存</translation>
    </message>
    <message>
        <source>the {what} does not end with the assistant&apos;s turn</source>
        <translation>{what}没有以助手的发言结束</translation>
    </message>
    <message>
        <source>the {what} is empty</source>
        <translation>{what}为空</translation>
    </message>
    <message>
        <source>they have {a} and {b}, and a verdict needs {fewest} each.</source>
        <translation>它们分别有 {a} 个和 {b} 个，而得出结论各需要 {fewest} 个。</translation>
    </message>
    <message>
        <source>this is an archive but not an Excel workbook. Unpack it, or save it as .xlsx</source>
        <translation>这是压缩包，不是 Excel 工作簿。请解压，或另存为 .xlsx</translation>
    </message>
    <message>
        <source>this is an old or password-protected Excel file. Save it as a plain .xlsx or as CSV</source>
        <translation>这是旧版或受密码保护的 Excel 文件。请保存为普通的 .xlsx 或 CSV</translation>
    </message>
    <message>
        <source>this is not text. Use JSON Lines, JSON, CSV, TSV, Excel, Parquet or plain text</source>
        <translation>这不是文本。请使用 JSON Lines、JSON、CSV、TSV、Excel、Parquet 或纯文本</translation>
    </message>
    <message>
        <source>this machine</source>
        <translation>本机</translation>
    </message>
    <message>
        <source>tic-tac-toe, connect-four, gomoku, or file.py:function for your own two-player PettingZoo environment.</source>
        <translation>tic-tac-toe、connect-four、gomoku，或用 file.py:function 指定你自己的双人 PettingZoo 环境。</translation>
    </message>
    <message>
        <source>times</source>
        <translation>次</translation>
    </message>
    <message>
        <source>to balance the labels</source>
        <translation>使两种标签平衡</translation>
    </message>
    <message>
        <source>too many of its runs were lost. The probability of improvement is {chance}.</source>
        <translation>它丢失的运行太多。改进概率为 {chance}。</translation>
    </message>
    <message>
        <source>torch build and driver</source>
        <translation>torch 版本与驱动</translation>
    </message>
    <message>
        <source>torch.export cannot record {name}: {reason}. Write its forward with tensor operations alone, with no branch on a tensor&apos;s values and no numpy.</source>
        <translation>torch.export 无法记录 {name}：{reason}。请只用张量运算编写它的 forward，不要根据张量的值分支，也不要使用 numpy。</translation>
    </message>
    <message>
        <source>training.load_in_4bit or a smaller model</source>
        <translation> training.load_in_4bit 或更小的模型</translation>
    </message>
    <message>
        <source>training: {family}</source>
        <translation>训练：{family}</translation>
    </message>
    <message>
        <source>trials</source>
        <translation>次试验</translation>
    </message>
    <message>
        <source>turns</source>
        <translation>轮</translation>
    </message>
    <message>
        <source>two columns are named &apos;{name}&apos;. Rename one, or say which to use</source>
        <translation>有两列都叫“{name}”。请重命名其中一个，或指明用哪一个</translation>
    </message>
    <message>
        <source>user@machine, or a name from your ssh config</source>
        <translation>user@machine，或 ssh 配置中的名称</translation>
    </message>
    <message>
        <source>validation</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>without bounds</source>
        <translation>无界</translation>
    </message>
    <message>
        <source>{algorithm} acts between each action&apos;s bounds, and these actions have none. Give the action space finite bounds, or choose PPO.</source>
        <translation>{algorithm} 在每个动作的上下界之间行动，而这些动作没有界。请给动作空间设置有限的界，或选择 PPO。</translation>
    </message>
    <message>
        <source>{algorithm} compares the values of separate actions, and this environment&apos;s actions are continuous. Choose SAC, TD3 or PPO.</source>
        <translation>{algorithm} 比较的是各个离散动作的价值，而这个环境的动作是连续的。请选择 SAC、TD3 或 PPO。</translation>
    </message>
    <message>
        <source>{algorithm} moves an action along the slope of its value, and this environment&apos;s actions are separate choices. Choose PPO or DQN.</source>
        <translation>{algorithm} 沿价值的梯度调整动作，而这个环境的动作是离散的选择。请选择 PPO 或 DQN。</translation>
    </message>
    <message>
        <source>{algorithm} needs a value for each combination of choices, and here there are more than {actions:,}. Choose PPO, which makes each choice by itself.</source>
        <translation>{algorithm} 需要为每种选择组合估计价值，而这里的组合超过 {actions:,} 种。请选择 PPO，它分别做出每个选择。</translation>
    </message>
    <message>
        <source>{batch_size} responses do not make whole groups of {group_size}. Use a multiple of {group_size}.</source>
        <translation>{batch_size} 条回复无法分成每组 {group_size} 条的完整组。请使用 {group_size} 的倍数。</translation>
    </message>
    <message>
        <source>{b} against {a}</source>
        <translation>{b} 对比 {a}</translation>
    </message>
    <message>
        <source>{b} minus {a} is {difference} (95% interval {interval}).</source>
        <translation>{b} 减 {a} 为 {difference}（95% 区间 {interval}）。</translation>
    </message>
    <message>
        <source>{b} scores higher than {a}.</source>
        <translation>{b} 的得分高于 {a}。</translation>
    </message>
    <message>
        <source>{b} scores lower than {a}.</source>
        <translation>{b} 的得分低于 {a}。</translation>
    </message>
    <message>
        <source>{caption} This agent learns no values.</source>
        <translation>{caption} 此智能体不学习价值。</translation>
    </message>
    <message>
        <source>{cause}; each line should hold one object</source>
        <translation>{cause}；每行应当是一个对象</translation>
    </message>
    <message>
        <source>{cause}; text that holds the separator needs quotes</source>
        <translation>{cause}；含分隔符的文本需要加引号</translation>
    </message>
    <message>
        <source>Sample and score alike, with no such limits and no dropout.</source>
        <translation>让采样与计分一致，不加这类限制，也不用 dropout。</translation>
    </message>
    <message>
        <source>, or fork the run to continue with it as it is now</source>
        <translation>，或者分叉该运行，按它现在的样子继续</translation>
    </message>
    <message>
        <source>1 if the token&apos;s line ran in a test, and otherwise 0</source>
        <translation>该词元所在的行在测试中执行过则为 1，否则为 0</translation>
    </message>
    <message>
        <source>10 episodes</source>
        <translation>10 个回合</translation>
    </message>
    <message>
        <source>10 min</source>
        <translation>10 分钟</translation>
    </message>
    <message>
        <source>20 pairs</source>
        <translation>20 对</translation>
    </message>
    <message>
        <source>320 pairs</source>
        <translation>320 对</translation>
    </message>
    <message>
        <source>500 episodes</source>
        <translation>500 个回合</translation>
    </message>
    <message>
        <source>A CNN reads the board, and learns to find food and avoid its own tail.</source>
        <translation>CNN 读取棋盘，学会寻找食物并避开自己的尾巴。</translation>
    </message>
    <message>
        <source>A KL penalty against none</source>
        <translation>有 KL 惩罚与无惩罚</translation>
    </message>
    <message>
        <source>A baseline is the return that was to be expected from that state anyway. What is left after subtracting it says whether the action did better or worse than usual. The baseline does not depend on the action, and the probabilities of all actions add up to 1, so the term that it adds is 0 on average.</source>
        <translation>基线是在该状态下本来就可以期望的回报。减去它之后，剩下的部分说明这个动作比平常好还是差。基线与动作无关，而所有动作的概率之和为 1，所以它带来的那一项平均为 0。</translation>
    </message>
    <message>
        <source>A course from Q-tables to RLHF. Each lesson trains a comparison that shows its idea.</source>
        <translation>从 Q 表到 RLHF 的课程。每一课都训练一组对比来展示它的思想。</translation>
    </message>
    <message>
        <source>A language model is a policy: the state is the text so far, and an action is the next token. In reinforcement learning from human feedback, or RLHF, the model answers prompts, a reward model scores the answers, and PPO makes the better ones more likely.</source>
        <translation>语言模型就是一个策略：状态是到目前为止的文本，动作是下一个词元。在基于人类反馈的强化学习（RLHF）中，模型回答提示，奖励模型为回答打分，PPO 提高较好回答的概率。</translation>
    </message>
    <message>
        <source>A learned value can do more than serve as a baseline. It can also stand in for the rewards that are still to come, so the agent need not wait for an episode to end. The policy is then called the actor, and the network of values the critic.</source>
        <translation>学到的价值不只能当基线。它还能代替尚未到来的奖励，这样智能体就不必等到回合结束。此时策略称为行动者（actor），价值网络称为评论者（critic）。</translation>
    </message>
    <message>
        <source>A line is the interquartile mean of a variant&apos;s seeds, in its bootstrap interval.</source>
        <translation>每条线是一个变体各种子的四分位均值，色带是其自助法区间。</translation>
    </message>
    <message>
        <source>A minibatch of steps from the replay buffer</source>
        <translation>取自回放缓冲区的一个小批量</translation>
    </message>
    <message>
        <source>A penalty that grows with the error, such as its square</source>
        <translation>随误差增大的惩罚，例如误差的平方</translation>
    </message>
    <message>
        <source>A policy gradient can strengthen only what the policy sometimes does. If each step is right with some chance, the chance of a whole solution shrinks with every further step, until almost no attempt earns a reward.</source>
        <translation>策略梯度只能强化策略偶尔会做的事。如果每一步都只有一定的概率做对，那么每多一步，整个解答正确的概率就缩小一次，直到几乎没有哪次尝试能得到奖励。</translation>
    </message>
    <message>
        <source>A policy learns what is rewarded, and not what was meant. When it finds a way to score well without doing the task, the reward has been hacked. The reward&apos;s own curve cannot show this, so it takes a second measure that is never trained on.</source>
        <translation>策略学到的是被奖励的东西，而不是本意。当它找到不完成任务也能得高分的办法时，奖励就被钻了空子。奖励自身的曲线显示不出这一点，所以需要另一个从不用于训练的指标。</translation>
    </message>
    <message>
        <source>A program is rewarded by its unit tests, and a weak model almost never passes them. StepCoder adds two things to PPO. CCCS is a curriculum: it gives the model the beginning of a correct solution, and gives less of it each time that the model has mastered the rest.</source>
        <translation>程序的奖励来自单元测试，而弱模型几乎从不通过。StepCoder 给 PPO 加了两样东西。CCCS 是一种课程：它把正确解答的开头交给模型，每当模型掌握了其余部分，就少给一些。</translation>
    </message>
    <message>
        <source>A prompt, and a response to it</source>
        <translation>提示，以及对它的回答</translation>
    </message>
    <message>
        <source>A reverse curriculum leaves only the last steps to the policy, so some attempts succeed. This study repeats the one before it on longer problems.</source>
        <translation>逆向课程只把最后几步留给策略，于是有些尝试能够成功。这项研究在更长的题目上重复上一项研究。</translation>
    </message>
    <message>
        <source>A reward model is a language model whose head gives one score for a whole answer. It learns to score a pair&apos;s chosen answer above the rejected one (the Bradley-Terry model). PPO, GRPO and RLOO can then use it as their reward.</source>
        <translation>奖励模型是一个语言模型，它的输出头为整个回答给出一个分数。它学会让一对回答中被选中的得分高于被拒绝的（Bradley-Terry 模型）。之后 PPO、GRPO 和 RLOO 可以用它作为奖励。</translation>
    </message>
    <message>
        <source>A reward only approximates what people want, and it can be far off for text unlike any that it was made for. So RLHF subtracts a penalty for moving away from the model as it began. On average, this penalty is the KL divergence between the two.</source>
        <translation>奖励只是对人们需求的近似，遇到与设计时完全不同的文本，它可能错得很远。所以 RLHF 会减去一项惩罚，惩罚模型偏离它最初的样子。这项惩罚的平均值就是两者之间的 KL 散度。</translation>
    </message>
    <message>
        <source>Actor-critic</source>
        <translation>行动者-评论者</translation>
    </message>
    <message>
        <source>AlphaZero looks ahead before each move. A tree search tries the network&apos;s favourite moves, values the positions that they lead to, and so finds a better policy than the network&apos;s own. The network then imitates the search, which makes the next search better still. Without search, it can learn only from how each game ended.</source>
        <translation>AlphaZero 在每一步之前先向前看。树搜索尝试网络最看好的走法，评估它们导致的局面，从而找到比网络自身更好的策略。然后网络模仿搜索，这又让下一次搜索更好。没有搜索时，它只能从每局的结果中学习。</translation>
    </message>
    <message>
        <source>An agent acts, gets a reward, and arrives in a new state. It wants the greatest sum of rewards, which is called the return. A table can hold the return that it expects from each action in each state. After every step, one entry moves a little towards a target: the reward, plus the value of what comes next.</source>
        <translation>智能体采取动作，得到奖励，并到达新的状态。它希望奖励之和最大，这个和称为回报。一张表可以记下它在每个状态下采取每个动作的期望回报。每走一步，表中的一项就向目标靠近一点：目标是这一步的奖励加上之后的价值。</translation>
    </message>
    <message>
        <source>An agent learns only about the actions that it tries. If it always took the one that looks best, it might never find a better one. So it has to explore, and exploring costs reward.</source>
        <translation>智能体只能了解它尝试过的动作。如果总是选看起来最好的那个，它可能永远发现不了更好的。所以它必须探索，而探索要付出奖励的代价。</translation>
    </message>
    <message>
        <source>An agent scores about ½ against itself, however good it is. So these runs of tic-tac-toe are scored against two fixed opponents, with 1 for a win and ½ for a draw.</source>
        <translation>无论多强，智能体与自己对弈的得分都在 ½ 左右。所以这些井字棋运行是对两个固定对手计分的，胜得 1，和得 ½。</translation>
    </message>
    <message>
        <source>An agent turns and drops each piece, and learns to clear lines.</source>
        <translation>智能体旋转并落下每个方块，学会消行。</translation>
    </message>
    <message>
        <source>An imported run has curves, but no checkpoints to resume from.</source>
        <translation>导入的运行只有曲线，没有可供恢复的检查点。</translation>
    </message>
    <message>
        <source>Another run…</source>
        <translation>另一次运行…</translation>
    </message>
    <message>
        <source>Arrow keys or W, A, S, D steer. P pauses.</source>
        <translation>用方向键或 W、A、S、D 控制方向。P 暂停。</translation>
    </message>
    <message>
        <source>Back to the start</source>
        <translation>回到开头</translation>
    </message>
    <message>
        <source>Baselines</source>
        <translation>基线</translation>
    </message>
    <message>
        <source>Boltzmann</source>
        <translation>玻尔兹曼</translation>
    </message>
    <message>
        <source>Both variants make 20 updates, one from a single pair each time and one from 16.</source>
        <translation>两个变体都更新 20 次，一个每次只用一对，另一个每次用 16 对。</translation>
    </message>
    <message>
        <source>CCCS alone</source>
        <translation>仅 CCCS</translation>
    </message>
    <message>
        <source>CCCS and FGO</source>
        <translation>CCCS 与 FGO</translation>
    </message>
    <message>
        <source>Can a model learn from preferences with no reward model and no sampling?</source>
        <translation>不用奖励模型，也不采样，模型能从偏好中学习吗？</translation>
    </message>
    <message>
        <source>Can thinking take the place of experience?</source>
        <translation>思考能代替经验吗？</translation>
    </message>
    <message>
        <source>CartPole&apos;s state is four real numbers, so no table can list its states. DQN puts a neural network in the table&apos;s place, and trains it towards Q-learning&apos;s target. A network generalises: an update for one state also moves the values of other states, including the one in its own target.</source>
        <translation>CartPole 的状态是四个实数，没有哪张表能列出所有状态。DQN 用神经网络代替表，并让它向 Q-learning 的目标学习。网络会泛化：针对一个状态的更新也会改变其他状态的价值，包括它自己目标中的那个状态。</translation>
    </message>
    <message>
        <source>Chat with it</source>
        <translation>与它对话</translation>
    </message>
    <message>
        <source>Choose a folder to export into</source>
        <translation>选择导出到的文件夹</translation>
    </message>
    <message>
        <source>Choose between the two models&apos; answers without knowing whose they are</source>
        <translation>在不知道来源的情况下，从两个模型的回答中选择</translation>
    </message>
    <message>
        <source>Choose two agents or two language models</source>
        <translation>请选择两个智能体或两个语言模型</translation>
    </message>
    <message>
        <source>Click the game to play</source>
        <translation>点击游戏开始玩</translation>
    </message>
    <message>
        <source>Clip</source>
        <translation>裁剪</translation>
    </message>
    <message>
        <source>Clone my play</source>
        <translation>克隆我的玩法</translation>
    </message>
    <message>
        <source>Clone with this fix</source>
        <translation>克隆并应用此修正</translation>
    </message>
    <message>
        <source>Conjugate gradient steps</source>
        <translation>共轭梯度步数</translation>
    </message>
    <message>
        <source>Content</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>DPO with a high and a low β</source>
        <translation>高 β 与低 β 的 DPO</translation>
    </message>
    <message>
        <source>Damaged events in {file} were left out: {count:,}.</source>
        <translation>{file} 中损坏的事件已排除：{count:,}。</translation>
    </message>
    <message>
        <source>Damaged lines that were skipped: {count:,}.</source>
        <translation>已跳过的损坏行：{count:,}。</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Direct preference optimisation, or DPO, puts that implied reward into the reward model&apos;s loss, and so trains the policy straight from the pairs. β has the same job as in the KL penalty. With a high β, a small change satisfies the loss. With a low one, the loss keeps pushing.</source>
        <translation>直接偏好优化（DPO）把这个隐含的奖励代入奖励模型的损失，从而直接用偏好对训练策略。β 的作用与 KL 惩罚中的相同。β 高时，很小的改变就能满足损失。β 低时，损失会一直推动模型。</translation>
    </message>
    <message>
        <source>Discount γ</source>
        <translation>折扣 γ</translation>
    </message>
    <message>
        <source>Dyna-Q also keeps a model: it counts what has followed each state and action. After each real step, it picks pairs that it has tried before, asks the model what comes next, and makes the same update on those imagined steps. Learning from a model is called planning. If the rules are known from the start, value iteration needs no real steps at all.</source>
        <translation>Dyna-Q 还保存一个模型：它统计每个状态和动作之后发生过什么。每走一个真实步，它就挑出以前试过的状态和动作，向模型询问结果，并在这些想象的步骤上做同样的更新。从模型中学习称为规划。如果一开始就知道规则，价值迭代完全不需要真实的步骤。</translation>
    </message>
    <message>
        <source>Dyna-Q&apos;s saving of real steps</source>
        <translation>Dyna-Q 节省真实步数</translation>
    </message>
    <message>
        <source>Each starts from its recommended settings.</source>
        <translation>每个都从它的推荐设置开始。</translation>
    </message>
    <message>
        <source>Enter starts a new game</source>
        <translation>按 Enter 开始新游戏</translation>
    </message>
    <message>
        <source>Epsilon-greedy</source>
        <translation>ε-贪心</translation>
    </message>
    <message>
        <source>Epsilon-greedy takes the best action most of the time, and otherwise any action at all. Boltzmann exploration gives each action a probability that grows with its value. Here both guide Q-learning on the cliff.</source>
        <translation>ε-贪心多数时候选最好的动作，其余时候任选一个。玻尔兹曼探索给每个动作一个随其价值增大的概率。这里两者都用于悬崖上的 Q-learning。</translation>
    </message>
    <message>
        <source>Exploration ε</source>
        <translation>探索率 ε</translation>
    </message>
    <message>
        <source>FGO alone</source>
        <translation>仅 FGO</translation>
    </message>
    <message>
        <source>FGO leaves out of the loss the tokens on lines that no test ran, since those had no effect on the reward.</source>
        <translation>FGO 把没有被任何测试执行的行上的词元排除在损失之外，因为它们对奖励没有影响。</translation>
    </message>
    <message>
        <source>Falling blocks</source>
        <translation>落块游戏</translation>
    </message>
    <message>
        <source>Fast</source>
        <translation>快</translation>
    </message>
    <message>
        <source>Features</source>
        <translation>特征</translation>
    </message>
    <message>
        <source>Features need far fewer games to learn from than an image does.</source>
        <translation>从特征学习所需的对局比从图像学习少得多。</translation>
    </message>
    <message>
        <source>Few demonstrations against many</source>
        <translation>少量示范与大量示范</translation>
    </message>
    <message>
        <source>Few preferences against many</source>
        <translation>少量偏好与大量偏好</translation>
    </message>
    <message>
        <source>Figure of the curves ({kind})…</source>
        <translation>曲线图（{kind}）…</translation>
    </message>
    <message>
        <source>Finish the episode</source>
        <translation>走完本回合</translation>
    </message>
    <message>
        <source>Food</source>
        <translation>食物</translation>
    </message>
    <message>
        <source>From {state}, the agent moved down.</source>
        <translation>智能体从 {state} 向下走。</translation>
    </message>
    <message>
        <source>From {state}, the agent moved left.</source>
        <translation>智能体从 {state} 向左走。</translation>
    </message>
    <message>
        <source>From {state}, the agent moved right.</source>
        <translation>智能体从 {state} 向右走。</translation>
    </message>
    <message>
        <source>From {state}, the agent moved up.</source>
        <translation>智能体从 {state} 向上走。</translation>
    </message>
    <message>
        <source>In {path}, {ambiguous} could be {whole} or {decimal}. Save it with decimal points and no thousands separators.</source>
        <translation>在 {path} 中，{ambiguous} 可能是 {whole}，也可能是 {decimal}。保存时请使用小数点，且不要用千位分隔符。</translation>
    </message>
    <message>
        <source>Initial std</source>
        <translation>初始标准差</translation>
    </message>
    <message>
        <source>Initial temperature</source>
        <translation>初始温度</translation>
    </message>
    <message>
        <source>Initial β</source>
        <translation>初始 β</translation>
    </message>
    <message>
        <source>Initial ε</source>
        <translation>初始 ε</translation>
    </message>
    <message>
        <source>It finished at step {step:,}. Enter the new total. Schedules are stretched to fit it.</source>
        <translation>它在第 {step:,} 步完成。请输入新的总步数，各调度会随之拉长。</translation>
    </message>
    <message>
        <source>It has no answer to this prompt at this step.</source>
        <translation>在这一步，它还没有此提示的回答。</translation>
    </message>
    <message>
        <source>It reached step {step:,}, and resumes from its last checkpoint.</source>
        <translation>它到达了第 {step:,} 步，将从最后一个检查点恢复。</translation>
    </message>
    <message>
        <source>It wrote more than {megabytes} MB.</source>
        <translation>它写出了超过 {megabytes} MB 的内容。</translation>
    </message>
    <message>
        <source>Its choices are deleted permanently. Runs that were trained on them keep their pairs.</source>
        <translation>其中的选择将被永久删除。用它们训练过的运行仍保留各自的偏好对。</translation>
    </message>
    <message>
        <source>Its training process was killed, or the machine lost power. Its curves and checkpoints are kept.</source>
        <translation>它的训练进程被终止，或机器断电了。曲线和检查点仍然保留。</translation>
    </message>
    <message>
        <source>Job</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>LoRA adapter only…</source>
        <translation>仅 LoRA 适配器…</translation>
    </message>
    <message>
        <source>Metric to compare</source>
        <translation>用于比较的指标</translation>
    </message>
    <message>
        <source>Missing-EOS penalty</source>
        <translation>未结束的惩罚</translation>
    </message>
    <message>
        <source>Move down</source>
        <translation>下移</translation>
    </message>
    <message>
        <source>Move to top</source>
        <translation>移到最前</translation>
    </message>
    <message>
        <source>Move up</source>
        <translation>上移</translation>
    </message>
    <message>
        <source>Named after the parent run</source>
        <translation>按父运行命名</translation>
    </message>
    <message>
        <source>New episode</source>
        <translation>新回合</translation>
    </message>
    <message>
        <source>No checkpoint before this fault</source>
        <translation>此问题之前没有检查点</translation>
    </message>
    <message>
        <source>No formula says how helpful an answer is, but a person can say which of two answers is better. A reward model turns such choices into a score. It is a language model that gives one number for a whole answer.</source>
        <translation>没有公式能说出一个回答多有帮助，但人可以说出两个回答中哪个更好。奖励模型把这样的选择变成分数。它是一个语言模型，为整个回答给出一个数。</translation>
    </message>
    <message>
        <source>No grouping</source>
        <translation>不分组</translation>
    </message>
    <message>
        <source>No known fault</source>
        <translation>没有已知的问题</translation>
    </message>
    <message>
        <source>No {split} row is left ({causes}). The first is {problem}. Raise max_length, or fix the rows.</source>
        <translation>没有剩下任何 {split} 行（{causes}）。第一处是 {problem}。请提高 max_length，或改正这些行。</translation>
    </message>
    <message>
        <source>Nothing was saved, because {file} cannot be written: {cause}. Fix that, and try again.</source>
        <translation>未能保存，因为无法写入 {file}：{cause}。请解决后重试。</translation>
    </message>
    <message>
        <source>One per line, if several are correct</source>
        <translation>若有多个正确答案，每行一个</translation>
    </message>
    <message>
        <source>Pass rate smoothing</source>
        <translation>通过率的记忆</translation>
    </message>
    <message>
        <source>Pass rate threshold</source>
        <translation>前移所需的通过率</translation>
    </message>
    <message>
        <source>Remove it from the queue. If it is training, it saves a checkpoint and stops.</source>
        <translation>将它移出队列。若它正在训练，会保存检查点后停止。</translation>
    </message>
    <message>
        <source>Replay buffer size</source>
        <translation>回放缓冲区</translation>
    </message>
    <message>
        <source>Resources</source>
        <translation>资源</translation>
    </message>
    <message>
        <source>Response column</source>
        <translation>回复所在列</translation>
    </message>
    <message>
        <source>Responses in each optimizer step.</source>
        <translation>每个优化器步骤的回复数。</translation>
    </message>
    <message>
        <source>Restored. Press Undo again to restore the previous one.</source>
        <translation>已恢复。再按一次“撤销”可恢复上一个。</translation>
    </message>
    <message>
        <source>Resume from the last checkpoint</source>
        <translation>从最后一个检查点恢复</translation>
    </message>
    <message>
        <source>Row type</source>
        <translation>行类型</translation>
    </message>
    <message>
        <source>Rows of {file} that have no step were left out: {count:,}.</source>
        <translation>{file} 中没有步数的行已排除：{count:,}。</translation>
    </message>
    <message>
        <source>Rows of {file} with more cells than its header were left out: {count:,}.</source>
        <translation>{file} 中单元格多于表头的行已排除：{count:,}。</translation>
    </message>
    <message>
        <source>Rows without a solution of two steps, which always start from the question: {count:,}.</source>
        <translation>解答不足两步、总是从题目开始的行：{count:,}。</translation>
    </message>
    <message>
        <source>Run generated code anyway</source>
        <translation>仍然运行生成的代码</translation>
    </message>
    <message>
        <source>Run to compare with</source>
        <translation>用于比较的运行</translation>
    </message>
    <message>
        <source>Run {id} has already taken {steps:,} steps. To train it further, set more than that.</source>
        <translation>运行 {id} 已经走了 {steps:,} 步。要继续训练，请设置更多步数。</translation>
    </message>
    <message>
        <source>Run {id} has no checkpoint. Use one that trained for longer.</source>
        <translation>运行 {id} 没有检查点。请使用训练得更久的一个。</translation>
    </message>
    <message>
        <source>Run {id} trained on an environment. Choose one that trained a model.</source>
        <translation>运行 {id} 是在环境中训练的。请选择一个训练模型的运行。</translation>
    </message>
    <message>
        <source>Running jobs save a checkpoint and stop. No run is deleted.</source>
        <translation>正在运行的任务会保存检查点后停止。不会删除任何运行。</translation>
    </message>
    <message>
        <source>Sampling batch size</source>
        <translation>一次采样数</translation>
    </message>
    <message>
        <source>Search seed</source>
        <translation>搜索的种子</translation>
    </message>
    <message>
        <source>Seed {seeds}: {cause}</source>
        <translation>种子 {seeds}：{cause}</translation>
    </message>
    <message>
        <source>Start {numbers} · the text above is given</source>
        <translation>起点 {numbers} · 以上文本已给出</translation>
    </message>
    <message>
        <source>Target update interval</source>
        <translation>目标网络刷新间隔</translation>
    </message>
    <message>
        <source>The background process ended unexpectedly, perhaps for lack of memory. Try again.</source>
        <translation>后台进程意外结束，可能是内存不足。请重试。</translation>
    </message>
    <message>
        <source>The checkpoint at step {step:,} was set aside, because {why}.</source>
        <translation>第 {step:,} 步的检查点已被搁置，因为{why}。</translation>
    </message>
    <message>
        <source>The checkpoint is at step {step:,}. Set more steps than that.</source>
        <translation>该检查点在第 {step:,} 步。请设置更多步数。</translation>
    </message>
    <message>
        <source>The checkpoint {folder} is missing or damaged. Choose another one.</source>
        <translation>检查点 {folder} 缺失或已损坏。请另选一个。</translation>
    </message>
    <message>
        <source>The checkpoint {path} does not fit the run&apos;s settings ({error}). If experiment.toml was edited, put it back, and fork the run to change settings.</source>
        <translation>检查点 {path} 与运行的设置不符（{error}）。如果修改过 experiment.toml，请改回去；要更改设置，请分叉该运行。</translation>
    </message>
    <message>
        <source>The checkpoint {path} is missing or damaged: {damage}. Choose another one.</source>
        <translation>检查点 {path} 缺失或已损坏：{damage}。请另选一个。</translation>
    </message>
    <message>
        <source>The cluster at {address} cannot be used: {cause}. The jobs wait. Start it with `ray start`, correct the address, or train on this machine.</source>
        <translation>无法使用 {address} 的集群：{cause}。任务正在等待。请用 `ray start` 启动它、改正地址，或在本机训练。</translation>
    </message>
    <message>
        <source>The connection to the cluster broke. {log_file} may say why.</source>
        <translation>与集群的连接已断开。{log_file} 中可能有原因。</translation>
    </message>
    <message>
        <source>The disk is full. Make room, then resume the run from its last checkpoint. Lowering training.keep_checkpoints saves space. ({text})</source>
        <translation>磁盘已满。请腾出空间，再从最后一个检查点恢复运行。降低 training.keep_checkpoints 可节省空间。({text})</translation>
    </message>
    <message>
        <source>The folder {folder} has no data files {what}.</source>
        <translation>文件夹 {folder} 中没有数据文件 {what}。</translation>
    </message>
    <message>
        <source>The judge is a part of the reward, so it would be trained on. Choose another, or none.</source>
        <translation>该评判是奖励的一部分，因此会被用于训练。请另选一个，或不选。</translation>
    </message>
    <message>
        <source>The labels were not saved: {cause}. Check that the runs folder is writable.</source>
        <translation>标注未能保存：{cause}。请确认运行文件夹可写。</translation>
    </message>
    <message>
        <source>The mean Q-value reached {value}, where the rewards so far suggest {bound} at the very most.</source>
        <translation>平均 Q 值达到 {value}，而迄今的奖励表明它最多只有 {bound}。</translation>
    </message>
    <message>
        <source>The mean gap between how sure it is and how often it is right.</source>
        <translation>它的把握程度与实际正确率之间的平均差距。</translation>
    </message>
    <message>
        <source>The mean start of a batch. 0 is the bare question.</source>
        <translation>一批数据的平均起点。0 表示只给题目。</translation>
    </message>
    <message>
        <source>The median KL of five updates was {kl} nats, and a true KL is never below 0.</source>
        <translation>五次更新的 KL 中位数为 {kl} 奈特，而真正的 KL 不会小于 0。</translation>
    </message>
    <message>
        <source>The median over runs, of which one that never got there counts as the slowest.</source>
        <translation>各次运行的中位数；从未达到的运行算作最慢。</translation>
    </message>
    <message>
        <source>The minibatches that it trains on after each rollout.</source>
        <translation>每次采样后它训练的小批量个数。</translation>
    </message>
    <message>
        <source>The model &apos;{hub_id}&apos; is not on this computer, and the hub cannot be reached. Check the connection, or choose a model that is already here.</source>
        <translation>模型“{hub_id}”不在这台电脑上，且无法连接 Hub。请检查网络，或选择已有的模型。</translation>
    </message>
    <message>
        <source>The model answers a batch of prompts, and a reward scores each answer. Every token pays for straying from the frozen starting model, and a value head works out which tokens did better than expected. Those become likelier, in small clipped steps.</source>
        <translation>模型回答一批提示，奖励给每个回答打分。每个词元都要为偏离冻结的初始模型付出代价，价值头则算出哪些词元的表现好于预期。这些词元会以经过裁剪的小步变得更可能出现。</translation>
    </message>
    <message>
        <source>The model answers each prompt several times, and a reward scores each answer. Answers that beat their group become likelier and the others less so, with no value head. A KL term keeps the model near the frozen one that it started as.</source>
        <translation>模型对每条提示回答多次，奖励给每个回答打分。胜过同组的回答变得更可能出现，其余的则相反，不需要价值头。KL 项使模型保持在冻结的初始模型附近。</translation>
    </message>
    <message>
        <source>The model hardly moves, or the pairs show no preference that it can learn.</source>
        <translation>模型几乎没有变化，或这些数据对没有它能学到的偏好。</translation>
    </message>
    <message>
        <source>The model has first to be downloaded.</source>
        <translation>需要先下载模型。</translation>
    </message>
    <message>
        <source>The model has first to be trained.</source>
        <translation>需要先训练模型。</translation>
    </message>
    <message>
        <source>The model has found a way to score well without answering well. Read its samples.</source>
        <translation>模型找到了不好好回答也能得高分的办法。请阅读它的样本。</translation>
    </message>
    <message>
        <source>The model has learnt that going on pays better than stopping.</source>
        <translation>模型学到了继续写比停下来更划算。</translation>
    </message>
    <message>
        <source>The model is overfitted</source>
        <translation>模型过拟合</translation>
    </message>
    <message>
        <source>The model, from which imagined steps are drawn</source>
        <translation>模型，想象的步骤从中抽取</translation>
    </message>
    <message>
        <source>The most tokens in a response. One that has not ended is cut off.</source>
        <translation>一条回复的最大词元数。到时仍未结束的会被截断。</translation>
    </message>
    <message>
        <source>The most tokens in each of those answers.</source>
        <translation>每个这类回答的最大词元数。</translation>
    </message>
    <message>
        <source>The most tokens of a tool&apos;s output that the policy reads.</source>
        <translation>策略最多读取工具输出的多少个词元。</translation>
    </message>
    <message>
        <source>The most trials that train side by side. Left empty, a grid takes all the room there is, and a search at most a quarter of its trials, so that it has results to learn from.</source>
        <translation>最多同时训练多少次试验。留空时，网格会用满所有空位；搜索最多同时进行四分之一的试验，以便有结果可供参考。</translation>
    </message>
    <message>
        <source>The network&apos;s probabilities for the moves, and its prediction of the result</source>
        <translation>网络给各走法的概率，以及它对结果的预测</translation>
    </message>
    <message>
        <source>The node {node} has RL Workbench {version}, and this is {own_version}. Install the same version on every node.</source>
        <translation>节点 {node} 上的 RL Workbench 是 {version}，而这里是 {own_version}。请在每个节点上安装相同的版本。</translation>
    </message>
    <message>
        <source>The number format of matrix products; trained weights stay in fp32. Auto takes the fastest.</source>
        <translation>矩阵乘法的数值格式；训练的权重仍为 fp32。auto 取最快的。</translation>
    </message>
    <message>
        <source>The number of starts</source>
        <translation>起点的个数</translation>
    </message>
    <message>
        <source>The numbers are those that this update trained on.</source>
        <translation>这些数值正是本次更新训练时所用的。</translation>
    </message>
    <message>
        <source>The observation</source>
        <translation>观测</translation>
    </message>
    <message>
        <source>The optimizer&apos;s state in {folder} is another model&apos;s. Choose another checkpoint.</source>
        <translation>{folder} 中的优化器状态属于另一个模型。请另选检查点。</translation>
    </message>
    <message>
        <source>The other settings leave this one without effect. Change them, or do not vary it.</source>
        <translation>其他设置使这一项不起作用。请更改它们，或不要变动这一项。</translation>
    </message>
    <message>
        <source>The others were stopped, or failed.</source>
        <translation>其余的已停止或失败。</translation>
    </message>
    <message>
        <source>The part of the worked solution that is given at start k. Start 0 gives none.</source>
        <translation>在起点 k 给出的那部分解题过程。起点 0 什么也不给。</translation>
    </message>
    <message>
        <source>The points at which the policy starts to write, in a curriculum.</source>
        <translation>在课程学习中，策略开始自己写的位置。</translation>
    </message>
    <message>
        <source>The policy became certain too soon. It has stopped trying other actions, so it cannot improve.</source>
        <translation>策略过早变得确定。它不再尝试其他动作，因此无法改进。</translation>
    </message>
    <message>
        <source>The policy collects a rollout, and a critic judges how much better than expected each action turned out. Several epochs of minibatches then make the better actions more likely. Clipping the probability ratio removes the gain from moving far, which makes reusing the data safe.</source>
        <translation>策略先采样一批数据，价值网络判断每个动作的结果比预期好多少。随后用小批量训练若干轮，使较好的动作更可能出现。裁剪概率比去掉了大幅移动的收益，因此可以安全地重复使用数据。</translation>
    </message>
    <message>
        <source>The policy gradient is right on average, but a single estimate of it is very noisy. A return says as much about the state that the agent happened to be in as about the action that it chose there.</source>
        <translation>策略梯度在平均意义上是对的，但它的单次估计噪声很大。回报既反映智能体选了什么动作，也同样反映它碰巧处在什么状态。</translation>
    </message>
    <message>
        <source>The policy is fitted to an expert&apos;s recorded actions, as in supervised learning. It needs no reward, and plays the environment only to show how well it does. It has no guidance in states that the expert never visited, so its mistakes can compound.</source>
        <translation>像监督学习一样，让策略拟合专家的动作记录。它不需要奖励，运行环境只是为了展示表现。在专家从未到过的状态里它得不到指导，因此错误可能不断累积。</translation>
    </message>
    <message>
        <source>The policy moves so far that the batch which it learns from no longer describes it.</source>
        <translation>策略移动得太远，用来学习的那批数据已经不能代表它。</translation>
    </message>
    <message>
        <source>The policy plays a few whole episodes. One gradient step then makes each action more likely in proportion to the return that followed it. Subtracting a baseline keeps the direction of that step and removes much of its noise.</source>
        <translation>策略先完整地玩几个回合。随后一次梯度更新，按每个动作之后的回报成比例地提高其概率。减去基线不改变更新方向，却能去掉大部分噪声。</translation>
    </message>
    <message>
        <source>The policy&apos;s part of the loss.</source>
        <translation>损失中属于策略的部分。</translation>
    </message>
    <message>
        <source>The policy: a network with the weights θ</source>
        <translation>策略：权重为 θ 的网络</translation>
    </message>
    <message>
        <source>The probability that the policy takes action a in state s</source>
        <translation>策略在状态 s 下采取动作 a 的概率</translation>
    </message>
    <message>
        <source>The program did not run to its end.</source>
        <translation>程序没有运行到结束。</translation>
    </message>
    <message>
        <source>The prompt. It is read, and not trained on.</source>
        <translation>提示。模型会读取，但不参与训练。</translation>
    </message>
    <message>
        <source>The queue in {folder} cannot be changed: {cause}. Check that folder, and try again.</source>
        <translation>无法更改 {folder} 中的队列：{cause}。请检查该文件夹后重试。</translation>
    </message>
    <message>
        <source>The queue&apos;s file was damaged. Stop and resume any runs that were waiting.</source>
        <translation>队列文件已损坏。请停止并恢复之前在等待的运行。</translation>
    </message>
    <message>
        <source>The reference: a frozen copy of the model as it began</source>
        <translation>参考模型：模型在训练开始时的冻结副本</translation>
    </message>
    <message>
        <source>The response gives more than one &lt;answer&gt;.</source>
        <translation>回复给出了不止一个 &lt;answer&gt;。</translation>
    </message>
    <message>
        <source>The response gives no &lt;answer&gt;.</source>
        <translation>回复没有给出 &lt;answer&gt;。</translation>
    </message>
    <message>
        <source>The response gives no answer.</source>
        <translation>回复没有给出答案。</translation>
    </message>
    <message>
        <source>The response&apos;s program is run against the row&apos;s tests.</source>
        <translation>用该行的测试来运行回复中的程序。</translation>
    </message>
    <message>
        <source>The response&apos;s tags are not in pairs.</source>
        <translation>回复中的标签不成对。</translation>
    </message>
    <message>
        <source>The result of the game, here blended with the search&apos;s later values</source>
        <translation>对局的结果，这里还混合了搜索在之后给出的价值</translation>
    </message>
    <message>
        <source>The return that the policy can expect from an episode</source>
        <translation>策略在一个回合中的期望回报</translation>
    </message>
    <message>
        <source>The return: all rewards from step t on, discounted by γ</source>
        <translation>回报：从第 t 步起的全部奖励，按 γ 折扣</translation>
    </message>
    <message>
        <source>The reward collapsed after a peak</source>
        <translation>奖励在达到峰值后崩溃</translation>
    </message>
    <message>
        <source>The reward is being hacked</source>
        <translation>奖励正被钻空子</translation>
    </message>
    <message>
        <source>The reward may be hacked</source>
        <translation>奖励可能被钻了空子</translation>
    </message>
    <message>
        <source>The reward model is overfitted</source>
        <translation>奖励模型过拟合</translation>
    </message>
    <message>
        <source>The reward model&apos;s score for an answer</source>
        <translation>奖励模型给一个回答的分数</translation>
    </message>
    <message>
        <source>The reward model&apos;s score. It is shown before its weight.</source>
        <translation>奖励模型的分数。显示的是加权前的值。</translation>
    </message>
    <message>
        <source>The reward of the step, and the state that it led to</source>
        <translation>这一步的奖励，以及它到达的状态</translation>
    </message>
    <message>
        <source>The reward of {run}</source>
        <translation>{run} 的奖励</translation>
    </message>
    <message>
        <source>The reward rose from {start} to {reward}, as diversity fell from {before} to {now}.</source>
        <translation>奖励从 {start} 升到 {reward}，同时多样性从 {before} 降到 {now}。</translation>
    </message>
    <message>
        <source>The reward rose from {start} to {reward}, as repetition grew from {before} to {now}.</source>
        <translation>奖励从 {start} 升到 {reward}，同时重复度从 {before} 升到 {now}。</translation>
    </message>
    <message>
        <source>The reward rose from {start} to {reward}, as responses went from {before} tokens to {now}.</source>
        <translation>奖励从 {start} 升到 {reward}，同时回复长度从 {before} 个词元变为 {now} 个。</translation>
    </message>
    <message>
        <source>The reward rose from {start} to {reward}, while the judge fell from {before} to {now}.</source>
        <translation>奖励从 {start} 升到 {reward}，而评判分从 {before} 降到 {now}。</translation>
    </message>
    <message>
        <source>The reward that the critic expected, just before the token was drawn.</source>
        <translation>在采出该词元之前，价值网络预期的奖励。</translation>
    </message>
    <message>
        <source>The reward was exactly {reward} at {same} of the first {count} points.</source>
        <translation>前 {count} 个点中有 {same} 个的奖励恰好为 {reward}。</translation>
    </message>
    <message>
        <source>The row already had a score.</source>
        <translation>该行已有分数。</translation>
    </message>
    <message>
        <source>The row as the model sees it</source>
        <translation>模型看到的这一行</translation>
    </message>
    <message>
        <source>The row&apos;s score, {given}, is not a finite number. Fix it, or empty it.</source>
        <translation>该行的分数 {given} 不是有限的数。请改正或清空它。</translation>
    </message>
    <message>
        <source>The run could not be copied to or from the cluster: {cause}</source>
        <translation>无法将运行复制到集群或从集群复制回来：{cause}</translation>
    </message>
    <message>
        <source>The run could not be reached: {error}</source>
        <translation>无法访问该运行：{error}</translation>
    </message>
    <message>
        <source>The run could not be restored: {error}</source>
        <translation>无法恢复该运行：{error}</translation>
    </message>
    <message>
        <source>The run had recorded no hashes, so its data and model are taken to be unchanged.</source>
        <translation>该运行没有记录哈希值，因此假定其数据和模型未变。</translation>
    </message>
    <message>
        <source>The run is waiting in the queue. The Queue page shows its position.</source>
        <translation>该运行正在队列中等待。“队列”页显示它的位次。</translation>
    </message>
    <message>
        <source>The starter model is a tiny help desk, whose answers are as often rude or vague as helpful. It is trained on first use, which adds about a minute.</source>
        <translation>入门模型是一个很小的客服，它的回答粗鲁、含糊和有帮助的情况一样多。它在首次使用时训练，这会多花约一分钟。</translation>
    </message>
    <message>
        <source>The steps of a solution, and how many of them are given</source>
        <translation>解答的步数，以及其中已给出的步数</translation>
    </message>
    <message>
        <source>The table holds a value Q(s, a) for each cell s and move a: the total reward that the agent expects after that move. Each step costs 1, and updates one entry. Watch the goal&apos;s reward spread back towards the start.</source>
        <translation>表中为每个格子 s 和动作 a 记着一个价值 Q(s, a)：智能体预期在这个动作之后得到的总奖励。每走一步损失 1，并更新表中的一项。请观察终点的奖励如何传回起点。</translation>
    </message>
    <message>
        <source>The table of values</source>
        <translation>价值表</translation>
    </message>
    <message>
        <source>The temperature: the higher it is, the less the values matter</source>
        <translation>温度：越高，价值的影响越小</translation>
    </message>
    <message>
        <source>The value of action a in state s</source>
        <translation>在状态 s 下采取动作 a 的价值</translation>
    </message>
    <message>
        <source>The weight of the KL penalty</source>
        <translation>KL 惩罚的权重</translation>
    </message>
    <message>
        <source>The weight of the penalty. The plain objective has none.</source>
        <translation>惩罚的权重。朴素目标没有惩罚。</translation>
    </message>
    <message>
        <source>The weights of the network, and of its older copy, the target network</source>
        <translation>网络的权重，以及它的旧副本（目标网络）的权重</translation>
    </message>
    <message>
        <source>Their intervals overlap.</source>
        <translation>它们的区间有重叠。</translation>
    </message>
    <message>
        <source>Theme, notifications and language</source>
        <translation>主题、通知和语言</translation>
    </message>
    <message>
        <source>There are too few seeds for a verdict on any task.</source>
        <translation>种子太少，任何任务都无法得出结论。</translation>
    </message>
    <message>
        <source>There are too few seeds to tell “{first}” from “{second}”</source>
        <translation>种子太少，无法区分“{first}”和“{second}”</translation>
    </message>
    <message>
        <source>There is no clear difference between “{first}” and “{second}”</source>
        <translation>“{first}”与“{second}”没有明显差别</translation>
    </message>
    <message>
        <source>There is no clear leader over {count} tasks</source>
        <translation>在 {count} 个任务上没有明显的领先者</translation>
    </message>
    <message>
        <source>There is no game &apos;{name}&apos;. {hint} Name your own as file.py:function.</source>
        <translation>没有名为“{name}”的游戏。{hint} 你自己的游戏请写成 file.py:function。</translation>
    </message>
    <message>
        <source>There is no verdict to decide. Name two groups that have scores on one task.</source>
        <translation>没有待定的结论。请指定在同一任务上有得分的两组。</translation>
    </message>
    <message>
        <source>These curves come from a log, which holds no model.</source>
        <translation>这些曲线来自日志，其中没有模型。</translation>
    </message>
    <message>
        <source>These rows have no answers to check. Add a reward to score the responses by: for free text, llm-judge, a reward-model run or your own function, and for programs, code.</source>
        <translation>这些行没有可供核对的答案。请添加一个奖励来给回复打分：自由文本可用 llm-judge、奖励模型的运行或你自己的函数，程序可用 code。</translation>
    </message>
    <message>
        <source>These runs balance a pole in CartPole, with three learning rates. All subtract a baseline from the return, which the next lesson explains.</source>
        <translation>这些运行用三种学习率在 CartPole 中平衡一根杆。它们都从回报中减去基线，下一课会解释基线。</translation>
    </message>
    <message>
        <source>These runs have no scores yet, so there is no table to write.</source>
        <translation>这些运行还没有得分，因此没有可写出的表格。</translation>
    </message>
    <message>
        <source>These runs were not started together. Try the cures of one experiment at a time.</source>
        <translation>这些运行不是一起启动的。请一次只为一个实验尝试对策。</translation>
    </message>
    <message>
        <source>This checkpoint has weights that are not finite. Export an earlier one.</source>
        <translation>此检查点含有非有限的权重。请导出更早的检查点。</translation>
    </message>
    <message>
        <source>This conversation has {tokens:,} tokens, and the model reads at most {most:,}. Start a new conversation.</source>
        <translation>这段对话有 {tokens:,} 个词元，而模型最多读取 {most:,} 个。请开始新对话。</translation>
    </message>
    <message>
        <source>This environment draws no picture in the render mode rgb_array.</source>
        <translation>此环境在 rgb_array 渲染模式下不绘制画面。</translation>
    </message>
    <message>
        <source>This evaluation is already running elsewhere. Wait for it to end.</source>
        <translation>这项评估正在别处运行。请等待其结束。</translation>
    </message>
    <message>
        <source>This is not a path. Check it for a leading hyphen or a line break.</source>
        <translation>这不是路径。请检查它是否以连字符开头或含有换行。</translation>
    </message>
    <message>
        <source>This is the first stage, {algorithm}. To check what follows it, train that stage alone and choose its run as the model.</source>
        <translation>这是第一个阶段：{algorithm}。要检查后面的阶段，请单独训练这个阶段，再把它的运行选作模型。</translation>
    </message>
    <message>
        <source>This machine has an AMD GPU. To use it, install PyTorch&apos;s ROCm build from pytorch.org.</source>
        <translation>本机有 AMD GPU。要使用它，请从 pytorch.org 安装 PyTorch 的 ROCm 版本。</translation>
    </message>
    <message>
        <source>This machine has no GPU, so it needs no driver.</source>
        <translation>本机没有 GPU，因此不需要驱动。</translation>
    </message>
    <message>
        <source>This may not fit: it needs about {needed:.1f} GB, and {device} has {memory:.1f} GB. {advice}</source>
        <translation>可能装不下：约需 {needed:.1f} GB，而 {device} 有 {memory:.1f} GB。{advice}</translation>
    </message>
    <message>
        <source>This model can use none of the rows: {problem}.</source>
        <translation>这个模型无法使用任何一行：{problem}。</translation>
    </message>
    <message>
        <source>This model has no layer &apos;{name}&apos; that LoRA can adapt. Choose from {names}.</source>
        <translation>此模型没有 LoRA 可适配的层“{name}”。请从 {names} 中选择。</translation>
    </message>
    <message>
        <source>This model has no layer that four bits can hold. Turn it off.</source>
        <translation>此模型没有可用四位保存的层。请关闭此项。</translation>
    </message>
    <message>
        <source>This model seems to be a merged export of a run in four bits. Rounding it again undoes much of what that run learnt. Start from the run itself, or turn off training.load_in_4bit.</source>
        <translation>此模型似乎是某次四位运行的合并导出。再次舍入会抹去该运行学到的大部分内容。请直接从该运行开始，或关闭 training.load_in_4bit。</translation>
    </message>
    <message>
        <source>This model seldom stops, even with more room. Score its responses as they stand.</source>
        <translation>即使给更多空间，这个模型也很少停下。请按回复的现状评分。</translation>
    </message>
    <message>
        <source>This needs about {needed} of memory, and the machine has {present}. Lower this setting, which accounts for {part}.</source>
        <translation>这约需 {needed} 内存，而本机只有 {present}。请调低此设置，它占了 {part}。</translation>
    </message>
    <message>
        <source>This project departs from the Zoo here, which explores with gSDE. Plain Gaussian noise needs normalised inputs, and an entropy bonus that keeps it from vanishing.</source>
        <translation>本项目在这里与用 gSDE 探索的 Zoo 不同。普通的高斯噪声需要归一化的输入，以及防止噪声消失的熵奖励。</translation>
    </message>
    <message>
        <source>This project departs from the Zoo here, which explores with gSDE. Wide noise pushes at full force, and so reaches the flag before the policy learns to stand still.</source>
        <translation>本项目在这里与用 gSDE 探索的 Zoo 不同。较宽的噪声会全力推车，因此能在策略学会原地不动之前到达旗子。</translation>
    </message>
    <message>
        <source>This project departs from the Zoo here, which flattens the grid. A small CNN reads it as it is, and a lower discount tells quick episodes from slow ones.</source>
        <translation>本项目在这里与 Zoo 不同，Zoo 会把网格展平。小型 CNN 直接读取网格，较低的折扣能区分快慢不同的回合。</translation>
    </message>
    <message>
        <source>This project departs from the Zoo here, whose agents often forget what they have learnt. A lower discount, Double DQN and a falling learning rate keep them steady to the last step.</source>
        <translation>本项目在这里与 Zoo 不同，Zoo 的智能体常会忘掉学到的东西。较低的折扣、Double DQN 和逐渐下降的学习率使它们直到最后一步都保持稳定。</translation>
    </message>
    <message>
        <source>This project departs from the Zoo here. A smaller LSTM with larger steps and fewer epochs learns sooner.</source>
        <translation>本项目在这里与 Zoo 不同。更小的 LSTM 配上更大的步长和更少的轮数，学得更快。</translation>
    </message>
    <message>
        <source>This project departs from the Zoo here. Random steps never reach the flag, so a nearly greedy policy plays each episode, and changes between them. A small network is then enough.</source>
        <translation>本项目在这里与 Zoo 不同。随机的动作到不了旗子，所以每个回合由近乎贪婪的策略来玩，策略在回合之间改变。这样小网络就够了。</translation>
    </message>
    <message>
        <source>This project departs from the Zoo here. With normalised inputs and Double DQN, a much smaller network learns as well, and several times faster.</source>
        <translation>本项目在这里与 Zoo 不同。使用归一化的输入和 Double DQN，小得多的网络也学得一样好，而且快好几倍。</translation>
    </message>
    <message>
        <source>This result is incomplete.</source>
        <translation>这个结果不完整。</translation>
    </message>
    <message>
        <source>This reward may run code or use a model, so it waits until you press Score.</source>
        <translation>此奖励可能运行代码或使用模型，因此要等你按下“评分”。</translation>
    </message>
    <message>
        <source>This study trains for longer than the lesson on the KL penalty, and saves checkpoints on the way. Its penalty adapts β to hold the KL near a target. It shows how Monitor detects the hack, and which checkpoint to go back to.</source>
        <translation>这项研究比“KL 惩罚”一课训练得更久，并沿途保存检查点。它的惩罚会调整 β，使 KL 保持在目标附近。它展示“监控”如何发现钻空子，以及该回到哪个检查点。</translation>
    </message>
    <message>
        <source>To keep this quick, the reward here is a rule with an obvious flaw: it counts the words helpful, accurate and clear. A judge, which is never trained on, checks whether each sentence really answers the question.</source>
        <translation>为了节省时间，这里的奖励是一条有明显缺陷的规则：它只数 helpful、accurate 和 clear 这几个词。另有一个从不用于训练的评判，检查每句话是否真的回答了问题。</translation>
    </message>
    <message>
        <source>Train again</source>
        <translation>再训练一次</translation>
    </message>
    <message>
        <source>Train the comparison</source>
        <translation>训练并比较</translation>
    </message>
    <message>
        <source>Training reward</source>
        <translation>训练奖励</translation>
    </message>
    <message>
        <source>Truncated</source>
        <translation>已截断</translation>
    </message>
    <message>
        <source>Try the cure also trains one other cure.</source>
        <translation>“尝试对策”还会训练另一个对策。</translation>
    </message>
    <message>
        <source>Try the cure also trains {count} other cures.</source>
        <translation>“尝试对策”还会训练另外 {count} 个对策。</translation>
    </message>
    <message>
        <source>Two devices keep this stable. The target comes from an older copy of the network, which is refreshed only now and then. And each update draws old steps at random from a replay buffer, because consecutive steps are much alike.</source>
        <translation>有两种机制使它保持稳定。目标来自网络的一个较旧的副本，它只是偶尔才更新。另外，每次更新都从回放缓冲区中随机抽取过去的步骤，因为相邻的步骤彼此太相似。</translation>
    </message>
    <message>
        <source>Update {update:,} · episode {episode:,}</source>
        <translation>第 {update:,} 次更新 · 第 {episode:,} 回合</translation>
    </message>
    <message>
        <source>Values and tables</source>
        <translation>价值与表格</translation>
    </message>
    <message>
        <source>Visits are the simulations that a move got. The last two candidates get about as many, even where one is clearly worse. The prior is the network&apos;s probability before the search. The value is for the player to move: +1 is a sure win, and −1 a sure loss.</source>
        <translation>访问次数是一个着法得到的模拟次数。最后两个候选得到的次数大致相同，即使其中一个明显更差。先验是搜索前网络给出的概率。价值是对轮到走子的一方而言的：+1 是必胜，−1 是必败。</translation>
    </message>
    <message>
        <source>Waiting to start</source>
        <translation>等待开始</translation>
    </message>
    <message>
        <source>What keeps a language model&apos;s text sound while it chases a reward?</source>
        <translation>语言模型追逐奖励时，是什么让它的文字保持正常？</translation>
    </message>
    <message>
        <source>What to look for</source>
        <translation>看什么</translation>
    </message>
    <message>
        <source>When only the final answer is rewarded, a long chain of reasoning gets one signal for many steps. A reverse curriculum, R3, gives the model the beginning of a worked solution, and lets it write the rest. Near the end, success is easy, and the credit goes to a few steps.</source>
        <translation>只有最终答案得到奖励时，一长串推理的许多步骤只得到一个信号。逆向课程（R3）把解题过程的开头交给模型，让它写完其余部分。接近结尾时很容易成功，功劳也只归于少数几步。</translation>
    </message>
    <message>
        <source>Where does a reward come from, when nobody can write it down?</source>
        <translation>没有人能写出奖励时，奖励从何而来？</translation>
    </message>
    <message>
        <source>Who teaches an agent that has no expert?</source>
        <translation>没有专家时，谁来教智能体？</translation>
    </message>
    <message>
        <source>Why can a perfect copy of an expert&apos;s moves still fail?</source>
        <translation>为什么完美模仿了专家的动作，仍然会失败？</translation>
    </message>
    <message>
        <source>With a KL penalty</source>
        <translation>有 KL 惩罚</translation>
    </message>
    <message>
        <source>With search</source>
        <translation>有搜索</translation>
    </message>
    <message>
        <source>Wrapper</source>
        <translation>包装器</translation>
    </message>
    <message>
        <source>Wrappers</source>
        <translation>包装器</translation>
    </message>
    <message>
        <source>Write a message. Enter sends it, and Shift+Enter begins a new line.</source>
        <translation>输入消息。Enter 发送，Shift+Enter 换行。</translation>
    </message>
    <message>
        <source>another process holds its lock</source>
        <translation>另一个进程持有它的锁</translation>
    </message>
    <message>
        <source>ended normally</source>
        <translation>正常结束</translation>
    </message>
    <message>
        <source>{count} of {total} runs of “{name}” diverged or failed, so it has no {metric} to compare.</source>
        <translation>“{name}”的 {total} 次运行中有 {count} 次发散或失败，因此没有可比较的{metric}。</translation>
    </message>
    <message>
        <source>{count} of {total} runs of “{name}” diverged or failed, which counts against it.</source>
        <translation>“{name}”的 {total} 次运行中有 {count} 次发散或失败，这已计为它的劣势。</translation>
    </message>
    <message>
        <source>{count} of {total} runs of “{name}” diverged or failed. Each counts as {worst}, the worst {metric} that any of these runs logged on this task.</source>
        <translation>“{name}”的 {total} 次运行中有 {count} 次发散或失败。每次都按 {worst} 计，即这些运行在此任务上记录过的最差{metric}。</translation>
    </message>
    <message>
        <source>{count} of {total} runs of “{name}” logged no {metric}, and are left out.</source>
        <translation>“{name}”的 {total} 次运行中有 {count} 次没有记录{metric}，已排除。</translation>
    </message>
    <message>
        <source>{count} other groups</source>
        <translation>另外 {count} 组</translation>
    </message>
    <message>
        <source>{count} tasks</source>
        <translation>{count} 个任务</translation>
    </message>
    <message>
        <source>{error} The one in {folder} was read in its place.</source>
        <translation>{error} 已改为读取 {folder} 中的那一个。</translation>
    </message>
    <message>
        <source>{file}, row {number}: {error}. Fix it.</source>
        <translation>{file}，第 {number} 行：{error}。请改正它。</translation>
    </message>
    <message>
        <source>{finished:,} of {count:,} runs have finished.</source>
        <translation>{count:,} 次运行中已完成 {finished:,} 次。</translation>
    </message>
    <message>
        <source>{first}Lower algorithm.max_length, or use {model}.</source>
        <translation>{first}请调低 algorithm.max_length，或使用{model}。</translation>
    </message>
    <message>
        <source>{folder} cannot be written: {cause}. Fix that, or copy the run to another folder and resume it there.</source>
        <translation>无法写入 {folder}：{cause}。请解决此问题，或把运行复制到其他文件夹再恢复。</translation>
    </message>
    <message>
        <source>{frames} frames, each {image}</source>
        <translation>{frames} 帧，每帧为{image}</translation>
    </message>
    <message>
        <source>{free:,.1f} GB are free in {folder}.</source>
        <translation>{folder} 中有 {free:,.1f} GB 可用。</translation>
    </message>
    <message>
        <source>{free:,.1f} of {total:,.1f} GB are free.</source>
        <translation>共 {total:,.1f} GB，可用 {free:,.1f} GB。</translation>
    </message>
    <message>
        <source>{game}, cloned from my play</source>
        <translation>{game}，克隆自我的玩法</translation>
    </message>
    <message>
        <source>{held} on {host}</source>
        <translation>{host} 上的 {held}</translation>
    </message>
    <message>
        <source>{host} cannot be reached: {cause}. Check the network, and that `{command}` works.</source>
        <translation>无法连接 {host}：{cause}。请检查网络，并确认 `{command}` 可用。</translation>
    </message>
    <message>
        <source>{host} did not start a shell: {cause}. A host needs Linux or macOS, and an account that may run commands.</source>
        <translation>{host} 没有启动 shell：{cause}。主机需要 Linux 或 macOS，以及一个可以执行命令的账户。</translation>
    </message>
    <message>
        <source>{host} has no Python 3.11 or later in the usual places. Install one there, or add the host again and name its Python.</source>
        <translation>在 {host} 的常见位置没有找到 Python 3.11 或更高版本。请在那里安装，或重新添加主机并指定它的 Python。</translation>
    </message>
    <message>
        <source>{host} refused the login: {cause}. `{command}` must work without asking anything. Install your key there with ssh-copy-id, and give a key that has a passphrase to ssh-add.</source>
        <translation>{host} 拒绝了登录：{cause}。`{command}` 必须无需任何输入即可登录。请用 ssh-copy-id 安装你的密钥；带口令的密钥请交给 ssh-add。</translation>
    </message>
    <message>
        <source>{lost} {count} times. See the log, and resume it.</source>
        <translation>{lost}，共 {count} 次。请查看日志，然后恢复它。</translation>
    </message>
    <message>
        <source>{lost}. It is queued again, to resume from its last checkpoint.</source>
        <translation>{lost}。它已重新排队，将从最后一个检查点恢复。</translation>
    </message>
    <message>
        <source>{model} is held in four bits, as it was when its run began.</source>
        <translation>{model} 以 4 位保存，与其运行开始时相同。</translation>
    </message>
    <message>
        <source>{model}: scoring failed for {count:,} of {total:,} responses (rows {rows}). Those rows count for no model, and evaluating again retries them. The first cause: {cause}</source>
        <translation>{model}：{total:,} 条回复中有 {count:,} 条评分失败（行 {rows}）。这些行不计入任何模型，再次评估会重试。第一个原因：{cause}</translation>
    </message>
    <message>
        <source>{model}: {count:,} of the {total:,} rows were in its training data (rows {rows}), so its score is optimistic. Turn on skip_trained_rows to leave them out.</source>
        <translation>{model}：{total:,} 行中有 {count:,} 行在其训练数据中（行 {rows}），因此得分偏乐观。开启 skip_trained_rows 可排除它们。</translation>
    </message>
    <message>
        <source>{model}: {count:,} of {total:,} responses were cut off (rows {rows}). {treatment}</source>
        <translation>{model}：{total:,} 条回复中有 {count:,} 条被截断（行 {rows}）。{treatment}</translation>
    </message>
    <message>
        <source>{module_name} has no environment id, Env class or function &apos;{name}&apos;. {advice}</source>
        <translation>{module_name} 中没有名为“{name}”的环境 id、Env 类或函数。{advice}</translation>
    </message>
    <message>
        <source>{name} already exists. To replace it, type its full name.</source>
        <translation>{name} 已存在。若要替换，请输入它的完整名称。</translation>
    </message>
    <message>
        <source>{name} became {value} at step {step:,}. Lower the learning rate, and check that rewards and inputs are finite and of moderate size.</source>
        <translation>{name} 在第 {step:,} 步变成了 {value}。请降低学习率，并确认奖励和输入是有限且大小适中的数。</translation>
    </message>
    <message>
        <source>{name} cannot be read: {reason}.</source>
        <translation>无法读取 {name}：{reason}。</translation>
    </message>
    <message>
        <source>{name} cannot be written: {cause}. Choose another place.</source>
        <translation>无法写入 {name}：{cause}。请另选位置。</translation>
    </message>
    <message>
        <source>{path} cannot be written: {cause}. Make room, or choose another place.</source>
        <translation>无法写入 {path}：{cause}。请腾出空间，或另选位置。</translation>
    </message>
    <message>
        <source>{path} cannot be written: {error}. Choose another place.</source>
        <translation>无法写入 {path}：{error}。请换一个位置。</translation>
    </message>
    <message>
        <source>{path} cannot be written: {reason}. Choose another place.</source>
        <translation>无法写入 {path}：{reason}。请另选位置。</translation>
    </message>
    <message>
        <source>{path} could not be imported into {folder}: {reason}. Check the path, and that the folder of runs has room and can be written to.</source>
        <translation>无法把 {path} 导入 {folder}：{reason}。请检查路径，并确认运行文件夹有空间且可写。</translation>
    </message>
    <message>
        <source>{problem}. Fix the row, or set skip_broken_rows to leave such rows out.</source>
        <translation>{problem}. 请改正该行，或设置 skip_broken_rows 以排除这类行。</translation>
    </message>
    <message>
        <source>{processes} processes cannot share the device {device}. Use one process, or the device cuda or cpu.</source>
        <translation>{processes} 个进程不能共用设备 {device}。请使用一个进程，或使用设备 cuda 或 cpu。</translation>
    </message>
    <message>
        <source>{root} holds no logs. Choose a folder with TensorBoard event files, the logs of a training library, or a CSV or JSON Lines table of steps and metrics.</source>
        <translation>{root} 中没有日志。请选择含有 TensorBoard 事件文件、训练库日志，或记录步数与指标的 CSV 或 JSON Lines 表格的文件夹。</translation>
    </message>
    <message>
        <source>{rows} truncated</source>
        <translation>{rows}被截断</translation>
    </message>
    <message>
        <source>{share:.0%} of the latest groups were tied: all their responses had the same score.</source>
        <translation>最近的组中有 {share:.0%} 同分：组内所有回复的得分都相同。</translation>
    </message>
    <message>
        <source>{source} marks every row for validation or testing, and those are never trained on. Choose its training rows, or name these, as in {source}#test.</source>
        <translation>{source} 的所有行都标记为验证或测试行，而这些行从不用于训练。请选择其训练行，或明确指定这些行，例如 {source}#test。</translation>
    </message>
    <message>
        <source>{target} did not load ({kind}: {error}). Fix or reinstall it.</source>
        <translation>{target} 未能加载（{kind}：{error}）。请修复或重新安装它。</translation>
    </message>
    <message>
        <source>{title} cannot resume from a checkpoint, because its trainer has no `restore`. Ask its authors for one, or train a new run.</source>
        <translation>{title} 无法从检查点恢复，因为它的训练器没有 `restore`。请让作者补上，或训练一个新的运行。</translation>
    </message>
    <message>
        <source>The run&apos;s name</source>
        <translation>运行的名称</translation>
    </message>
    <message>
        <source> Fix the rows, or choose another kind.</source>
        <translation> 请改正这些行，或选择其他类型。</translation>
    </message>
    <message>
        <source> The cut at {limit:,} takes the middle of {prompts} and the end of {responses}: {tokens}.</source>
        <translation>在 {limit:,} 处截断会去掉 {prompts}的中间部分和 {responses}的结尾，共 {tokens}。</translation>
    </message>
    <message>
        <source> They could not be compared within {seconds:g} seconds.</source>
        <translation> 未能在 {seconds:g} 秒内完成比较。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; does not give its last layer&apos;s state at each token, which PPO&apos;s value head reads. Choose GRPO, or another model.</source>
        <translation>“{model}”不提供每个词元处最后一层的状态，而 PPO 的价值头需要读取它。请选择 GRPO 或其他模型。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; fails on a plain text: {cause}. Choose another model.</source>
        <translation>“{model}”处理纯文本时出错：{cause}。请选择其他模型。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; is not a causal language model: its output at a token depends on later tokens. Choose a causal one.</source>
        <translation>“{model}”不是因果语言模型：它在某个词元处的输出依赖于后面的词元。请选择因果语言模型。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; is of the family {family}, which cannot take a reward head. Choose another model.</source>
        <translation>“{model}”属于 {family} 系列，无法加上奖励头。请选择其他模型。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; is of the family {family}, which is not a causal language model. Choose a causal one.</source>
        <translation>“{model}”属于 {family} 系列，不是因果语言模型。请选择因果语言模型。</translation>
    </message>
    <message>
        <source>&apos;{model}&apos; lacks weights that a reward model needs, such as {fresh}. Choose another model.</source>
        <translation>“{model}”缺少奖励模型所需的权重，例如 {fresh}。请选择其他模型。</translation>
    </message>
    <message>
        <source>&apos;{name}&apos; is not a network for a game. Use auto, mlp, cnn or file.py:Class.</source>
        <translation>“{name}”不是可用于游戏的网络。请使用 auto、mlp、cnn 或 file.py:Class。</translation>
    </message>
    <message>
        <source>, n = {count:,}</source>
        <translation>，n = {count:,}</translation>
    </message>
    <message>
        <source>0 is a random policy ({zero}) and 1 is solved ({one})</source>
        <translation>0 是随机策略（{zero}），1 是已解决（{one}）</translation>
    </message>
    <message>
        <source>0 is a random policy ({zero}) and 1 is the best run here ({one})</source>
        <translation>0 是随机策略（{zero}），1 是这里最好的运行（{one}）</translation>
    </message>
    <message>
        <source>0 is the worst run here ({zero}) and 1 is the best ({one})</source>
        <translation>0 是这里最差的运行（{zero}），1 是最好的（{one}）</translation>
    </message>
    <message>
        <source>1 continuous action</source>
        <translation>1 个连续动作</translation>
    </message>
    <message>
        <source>1 for a win, −1 for a loss</source>
        <translation>胜为 1，负为 −1</translation>
    </message>
    <message>
        <source>1 for an answer that equals the gold one, the partial reward for another, and 0 for none.</source>
        <translation>答案等于标准答案得 1 分，其他答案得部分奖励，没有答案得 0 分。</translation>
    </message>
    <message>
        <source>1 for the right option, the partial reward for another, and 0 for none or for several.</source>
        <translation>选对得 1 分，选错得部分奖励，未选或多选得 0 分。</translation>
    </message>
    <message>
        <source>95% interval {low:.2f} to {high:.2f}</source>
        <translation>95% 区间 {low:.2f} 至 {high:.2f}</translation>
    </message>
    <message>
        <source>95% interval {low} to {high}</source>
        <translation>95% 区间 {low} 到 {high}</translation>
    </message>
    <message>
        <source>; by length alone {baseline:.2f}</source>
        <translation>；仅凭长度为 {baseline:.2f}</translation>
    </message>
    <message>
        <source>A CNN needs a board, and this game&apos;s observation is a list of numbers. Use auto or mlp.</source>
        <translation>CNN 需要棋盘，而这个游戏的观测是一列数字。请使用 auto 或 mlp。</translation>
    </message>
    <message>
        <source>A column for one plot, a page for more</source>
        <translation>一张图用一栏，多张图用整页</translation>
    </message>
    <message>
        <source>A draw</source>
        <translation>平局</translation>
    </message>
    <message>
        <source>A fork goes on from its own checkpoint, so it cannot have other seeds.</source>
        <translation>分叉从它自己的检查点继续，因此不能换用其他种子。</translation>
    </message>
    <message>
        <source>A game that lasts this long ends as it stands.</source>
        <translation>进行到这么多步的对局就此结束。</translation>
    </message>
    <message>
        <source>A greedy policy has no finite KL: it keeps an action or drops it entirely.</source>
        <translation>贪心策略没有有限的 KL：它要么保留一个动作，要么完全舍弃。</translation>
    </message>
    <message>
        <source>A group&apos;s line, drawn over its bootstrap band. The interquartile mean (IQM) leaves out the lowest and highest quarter of the runs.</source>
        <translation>一组运行的曲线，画在其自助法区间带上。四分位均值（IQM）会去掉最低和最高各四分之一的运行。</translation>
    </message>
    <message>
        <source>A line of this many stones, or more, wins.</source>
        <translation>连成这么多子或更多即获胜。</translation>
    </message>
    <message>
        <source>A model learns from examples, preferences or rewards</source>
        <translation>模型从示例、偏好或奖励中学习</translation>
    </message>
    <message>
        <source>A network cannot read the observation space {space}. Use Box, Discrete, MultiDiscrete or MultiBinary, alone or in a Dict or Tuple.</source>
        <translation>网络无法读取观测空间 {space}。请使用 Box、Discrete、MultiDiscrete 或 MultiBinary，可单独使用，也可放在 Dict 或 Tuple 中。</translation>
    </message>
    <message>
        <source>A page (7 in)</source>
        <translation>整页（7 英寸）</translation>
    </message>
    <message>
        <source>A random policy scores {random}.</source>
        <translation>随机策略的得分是 {random}。</translation>
    </message>
    <message>
        <source>A second dataset to evaluate on. Left empty, the dataset&apos;s own validation or test rows are used, or else a share of its rows.</source>
        <translation>用于评估的第二个数据集。留空时，使用数据集自带的验证行或测试行；若没有，则留出其中一部分行。</translation>
    </message>
    <message>
        <source>A setting that the other choices leave without effect is not shown.</source>
        <translation>因其他选择而不起作用的设置不会显示。</translation>
    </message>
    <message>
        <source>A small job takes one core, and borrows idle ones for more seeds. A large one takes a GPU if there is one, or else the whole CPU.</source>
        <translation>小任务占用一个核心，并借用空闲核心训练更多种子。大任务在有 GPU 时占用一个 GPU，否则占用整个 CPU。</translation>
    </message>
    <message>
        <source>A sweep goes on as it was defined. To change a trial, resume its run.</source>
        <translation>扫描按原来的定义继续。要更改某次试验，请恢复它的运行。</translation>
    </message>
    <message>
        <source>A table holds the return expected from each action in each state. After every step, one entry moves towards the reward plus the value of the action taken next. The table therefore describes the exploring policy, and counts the cost of its random moves.</source>
        <translation>一张表记录每个状态下每个动作的期望回报。每走一步，其中一项就向“奖励加上下一个实际动作的价值”靠近。因此这张表描述的是正在探索的策略，并计入了随机动作的代价。</translation>
    </message>
    <message>
        <source>A trial may fail: {cause}</source>
        <translation>某次试验可能失败：{cause}</translation>
    </message>
    <message>
        <source>A verdict needs two groups with scores.</source>
        <translation>得出结论需要两个有得分的组。</translation>
    </message>
    <message>
        <source>A verdict on {a} and {b} seeds uses all of its 5% risk, so none is left for a second look.</source>
        <translation>基于 {a} 个和 {b} 个种子的结论已用尽 5% 的风险，没有余量再看第二次。</translation>
    </message>
    <message>
        <source>About {share:.0%} of the dataset&apos;s solutions are longer than the response length of {tokens:,} tokens. Raise algorithm.max_new_tokens, or leave it to the data.</source>
        <translation>数据集中约 {share:.0%} 的解答超过了 {tokens:,} 个词元的回复长度。请调大 algorithm.max_new_tokens，或留空由数据决定。</translation>
    </message>
    <message>
        <source>Action</source>
        <translation>动作</translation>
    </message>
    <message>
        <source>Add a machine that you reach with ssh, then choose it as the Host in Set up. Training there continues while this machine sleeps.</source>
        <translation>添加一台能用 ssh 连接的机器，然后在“配置”中把它选为主机。本机休眠时，那里的训练仍会继续。</translation>
    </message>
    <message>
        <source>Add seeds</source>
        <translation>添加种子</translation>
    </message>
    <message>
        <source>Add seeds until decided</source>
        <translation>添加种子直到得出结论</translation>
    </message>
    <message>
        <source>Add up a list.</source>
        <translation>把一列数加起来。</translation>
    </message>
    <message>
        <source>Advice</source>
        <translation>建议</translation>
    </message>
    <message>
        <source>After the moves {moves}, the action_mask of {name} has {size} entries and allows {count}. It needs {wanted} entries, and a legal move until the game is over. Add a move that passes.</source>
        <translation>走完 {moves} 之后，{name} 的 action_mask 有 {size} 项，允许其中 {count} 项。它需要 {wanted} 项，并且在对局结束前总要有合法着法。请添加一个表示停着的着法。</translation>
    </message>
    <message>
        <source>Algorithm for {task}</source>
        <translation>{task} 的算法</translation>
    </message>
    <message>
        <source>Algorithms by tasks</source>
        <translation>算法 × 任务</translation>
    </message>
    <message>
        <source>All families</source>
        <translation>所有类别</translation>
    </message>
    <message>
        <source>AlphaZero</source>
        <translation>AlphaZero</translation>
    </message>
    <message>
        <source>Also learn from the rotations and reflections of a built-in game&apos;s board.</source>
        <translation>同时从内置游戏棋盘的旋转和镜像中学习。</translation>
    </message>
    <message>
        <source>An agent learns by playing against itself</source>
        <translation>智能体通过与自己对弈来学习</translation>
    </message>
    <message>
        <source>An agent learns by trial and error</source>
        <translation>智能体通过试错来学习</translation>
    </message>
    <message>
        <source>An earlier run held out all of these prompts, and this run trains on them.</source>
        <translation>先前的运行留出了所有这些提示，而本次运行会用它们训练。</translation>
    </message>
    <message>
        <source>An earlier run trained on every prompt that could be held out, so the held-out scores are optimistic. For true ones, set task.held_out to other rows.</source>
        <translation>所有可留出的提示都已被先前的运行用于训练，因此留出集得分偏乐观。要得到真实得分，请把 task.held_out 设为其他行。</translation>
    </message>
    <message>
        <source>Arcade</source>
        <translation>街机</translation>
    </message>
    <message>
        <source>At a discount of 0.99, this many sweeps shrink any error in the values by a factor of a trillion.</source>
        <translation>折扣为 0.99 时，这么多遍迭代会把价值的任何误差缩小到万亿分之一。</translation>
    </message>
    <message>
        <source>At most {runs} more, which take about {time}.</source>
        <translation>最多再运行 {runs} 次，约需 {time}。</translation>
    </message>
    <message>
        <source>Atari</source>
        <translation>Atari</translation>
    </message>
    <message>
        <source>Back end</source>
        <translation>后端</translation>
    </message>
    <message>
        <source>Bands are listed by step. Draw the curves against steps to export them.</source>
        <translation>区间带按步数列出。请以步数为横轴绘制曲线后再导出。</translation>
    </message>
    <message>
        <source>Bands as drawn (CSV)…</source>
        <translation>所绘的区间带 (CSV)…</translation>
    </message>
    <message>
        <source>Before its last move, from its side</source>
        <translation>它上一步之前，从它的角度看</translation>
    </message>
    <message>
        <source>Best checkpoint, step {step:,}</source>
        <translation>最佳检查点，第 {step:,} 步</translation>
    </message>
    <message>
        <source>Beta: the price of straying from the reference. An adaptive one starts here. Left empty, it is 0.4 for a reward model, and otherwise 0.05.</source>
        <translation>Beta：偏离参考模型的代价。自适应时从此值开始。留空时，奖励模型为 0.4，其余为 0.05。</translation>
    </message>
    <message>
        <source>Better than a random policy</source>
        <translation>优于随机策略</translation>
    </message>
    <message>
        <source>Better than a random policy, but not solved</source>
        <translation>优于随机策略，但尚未解决</translation>
    </message>
    <message>
        <source>Board</source>
        <translation>棋盘</translation>
    </message>
    <message>
        <source>Board game</source>
        <translation>棋类游戏</translation>
    </message>
    <message>
        <source>Board games</source>
        <translation>棋类游戏</translation>
    </message>
    <message>
        <source>Board size</source>
        <translation>棋盘大小</translation>
    </message>
    <message>
        <source>Both players need the same Discrete action space, and they have {first} and {second}. Number all the moves, and give an action_mask for those that are legal.</source>
        <translation>双方需要相同的 Discrete 动作空间，而现在分别是 {first} 和 {second}。请给所有着法编号，并用 action_mask 标出合法的着法。</translation>
    </message>
    <message>
        <source>Both players of {name} always got the same reward. Self-play needs a winner, who is the player with more reward at the end.</source>
        <translation>{name} 的双方总是得到相同的奖励。自我对弈需要胜者，即结束时奖励更多的一方。</translation>
    </message>
    <message>
        <source>Box2D</source>
        <translation>Box2D</translation>
    </message>
    <message>
        <source>Browse all environments</source>
        <translation>浏览所有环境</translation>
    </message>
    <message>
        <source>Browse all…</source>
        <translation>浏览全部…</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
    <message>
        <source>Candidate moves</source>
        <translation>候选着法</translation>
    </message>
    <message>
        <source>Check that a game can be won within task.max_moves.</source>
        <translation>请确认对局能在 task.max_moves 步之内分出胜负。</translation>
    </message>
    <message>
        <source>Choose an environment</source>
        <translation>选择环境</translation>
    </message>
    <message>
        <source>Classic control</source>
        <translation>经典控制</translation>
    </message>
    <message>
        <source>Clip each token&apos;s own ratio, or as in GSPO the geometric mean of the ratios in its response.</source>
        <translation>裁剪每个词元自己的比率，或像 GSPO 那样裁剪整条回复中各比率的几何平均。</translation>
    </message>
    <message>
        <source>Column &apos;{name}&apos; is scored. If the responses are in &apos;{other}&apos;, name that column.</source>
        <translation>评分的是“{name}”列。如果回答在“{other}”列，请指定该列。</translation>
    </message>
    <message>
        <source>Column {number}</source>
        <translation>第 {number} 列</translation>
    </message>
    <message>
        <source>Compare all its runs, task by task</source>
        <translation>逐个任务比较它的所有运行</translation>
    </message>
    <message>
        <source>Compare only these</source>
        <translation>只比较这些</translation>
    </message>
    <message>
        <source>Compare several</source>
        <translation>比较多个</translation>
    </message>
    <message>
        <source>Compare several algorithms</source>
        <translation>比较多个算法</translation>
    </message>
    <message>
        <source>Compare several tasks</source>
        <translation>比较多个任务</translation>
    </message>
    <message>
        <source>Compare {count:,} environments</source>
        <translation>比较 {count:,} 个环境</translation>
    </message>
    <message>
        <source>Compiled is many times faster for tables and small networks on a CPU. Torch runs every algorithm on any device. Auto takes compiled where it covers the settings.</source>
        <translation>在 CPU 上训练表格和小型网络时，compiled 要快许多倍。torch 可在任何设备上运行所有算法。只要 compiled 支持当前设置，auto 就会选用它。</translation>
    </message>
    <message>
        <source>Compiling, which only the first run needs</source>
        <translation>正在编译，仅首次运行需要</translation>
    </message>
    <message>
        <source>Connect Four with AlphaZero</source>
        <translation>用 AlphaZero 下四子棋</translation>
    </message>
    <message>
        <source>Convolutions</source>
        <translation>卷积层</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Copy the ids</source>
        <translation>复制 id</translation>
    </message>
    <message>
        <source>DAPO&apos;s dynamic sampling: the most times that an update replaces tied groups with other prompts.</source>
        <translation>DAPO 的动态采样：一次更新中用其他提示替换同分组的最多次数。</translation>
    </message>
    <message>
        <source>Delete {name}?</source>
        <translation>删除 {name}？</translation>
    </message>
    <message>
        <source>Deleted {name}. The trash folder keeps runs for {days} days.</source>
        <translation>已删除 {name}。回收站文件夹会把运行保留 {days} 天。</translation>
    </message>
    <message>
        <source>Diagnosis finds no &apos;{rule}&apos; in this run. {advice}</source>
        <translation>诊断在这次运行中没有发现“{rule}”。{advice}</translation>
    </message>
    <message>
        <source>Diagnosis found a fault: {title}.</source>
        <translation>诊断发现了一个问题：{title}。</translation>
    </message>
    <message>
        <source>Draw another run in grey behind this one</source>
        <translation>在这次运行后面用灰色画出另一次运行</translation>
    </message>
    <message>
        <source>Draws</source>
        <translation>平局</translation>
    </message>
    <message>
        <source>Driving</source>
        <translation>驾驶</translation>
    </message>
    <message>
        <source>Dyna-Q</source>
        <translation>Dyna-Q</translation>
    </message>
    <message>
        <source>Each game begins with up to this many random moves, so that unusual positions are learnt too.</source>
        <translation>每局开始时最多随机走这么多步，这样少见的局面也能学到。</translation>
    </message>
    <message>
        <source>Each problem has ten steps, and a guess is right once in 37 times. The worked solutions often leap over three steps in one line, which so small a model copies and gets wrong. Look at success from the question: plain PPO is rewarded only by luck, so it has nothing to learn from. R3 also starts near the end, where one careful step earns the reward, and the habit can spread back to the question, though late in some seeds. Held-out accuracy is always measured from the bare question, by sampling.</source>
        <translation>每道题有十步，瞎猜每 37 次才对一次。解题过程常常一行跳过三步，这么小的模型会照搬并算错。看从题目开始的成功率：普通 PPO 只能靠运气得到奖励，因此无从学起。R3 还会从接近结尾处开始，那里只要认真做一步就能得到奖励，于是一次只做一步的习惯逐渐传回到题目处。“留出准确率”总是只给题目，通过采样测得。在有些种子中，这种进步出现得很晚。</translation>
    </message>
    <message>
        <source>Earlier run</source>
        <translation>先前的运行</translation>
    </message>
    <message>
        <source>Elo rating</source>
        <translation>Elo 等级分</translation>
    </message>
    <message>
        <source>Environment steps to train for. The last rollout or episode is played to its end. In value iteration, a step is one sweep over all states.</source>
        <translation>训练的环境步数。最后一次采样或最后一个回合会进行到结束。在价值迭代中，一步是对所有状态的一遍迭代。</translation>
    </message>
    <message>
        <source>Episode</source>
        <translation>回合</translation>
    </message>
    <message>
        <source>Episodes per point</source>
        <translation>每个点的回合数</translation>
    </message>
    <message>
        <source>Evaluation games</source>
        <translation>评估对局数</translation>
    </message>
    <message>
        <source>Evaluations only. {reason}</source>
        <translation>只有评估。{reason}</translation>
    </message>
    <message>
        <source>Every reward in CartPole is positive, so without a baseline every action taken is made more likely, the good ones only slightly more than the bad. Subtracting a learned value leaves the expected gradient as it was and removes much of its noise. Each update here learns from one episode, so the noise is large. Look at Reward: the seeds with a baseline pull far ahead. Then look at Gradient norm: without a baseline it is several times as long, and the policy learns less from it.</source>
        <translation>CartPole 的奖励全是正的，所以没有基线时，每个执行过的动作都会变得更可能，好动作只比坏动作多一点。减去学到的价值不会改变梯度的期望，却能去掉大部分噪声。这里每次更新只用一个回合，所以噪声很大。看奖励：有基线的种子遥遥领先。再看梯度范数：没有基线时它要大上几倍，策略学到的却更少。</translation>
    </message>
    <message>
        <source>Falling blocks with PPO</source>
        <translation>用 PPO 玩落块游戏</translation>
    </message>
    <message>
        <source>Family</source>
        <translation>类别</translation>
    </message>
    <message>
        <source>Fewer</source>
        <translation>收起</translation>
    </message>
    <message>
        <source>Final scores</source>
        <translation>最终得分</translation>
    </message>
    <message>
        <source>Final scores of the first {shown} groups of {count}</source>
        <translation>{count} 组中前 {shown} 组的最终得分</translation>
    </message>
    <message>
        <source>First</source>
        <translation>先手</translation>
    </message>
    <message>
        <source>First player&apos;s score</source>
        <translation>先手的得分</translation>
    </message>
    <message>
        <source>Five in a row on a small board, learnt from nothing by self-play.</source>
        <translation>小棋盘上的五子棋，通过自我对弈从零学起。</translation>
    </message>
    <message>
        <source>For how long?</source>
        <translation>训练多久？</translation>
    </message>
    <message>
        <source>For language models.</source>
        <translation>用于语言模型。</translation>
    </message>
    <message>
        <source>For language models. Evaluate an agent in Monitor.</source>
        <translation>用于语言模型。请在“监控”中评估智能体。</translation>
    </message>
    <message>
        <source>For the next move</source>
        <translation>下一步</translation>
    </message>
    <message>
        <source>From matches with the run&apos;s earlier checkpoints. Random play is 0, and a lead of 200 scores 76%.</source>
        <translation>来自与这次运行较早检查点的对局。随机走子为 0，领先 200 分的得分率为 76%。</translation>
    </message>
    <message>
        <source>From other packages</source>
        <translation>来自其他软件包</translation>
    </message>
    <message>
        <source>From the preset {name}, which was tuned on this game.</source>
        <translation>来自预设 {name}，它是在这个游戏上调好的。</translation>
    </message>
    <message>
        <source>FrozenLake by value iteration</source>
        <translation>用价值迭代解 FrozenLake</translation>
    </message>
    <message>
        <source>Game</source>
        <translation>游戏</translation>
    </message>
    <message>
        <source>Games</source>
        <translation>对局</translation>
    </message>
    <message>
        <source>Games against each opponent in an evaluation, of which the agent begins half.</source>
        <translation>一次评估中与每个对手的对局数，其中一半由智能体先走。</translation>
    </message>
    <message>
        <source>Games played side by side between updates.</source>
        <translation>两次更新之间同时进行的对局数。</translation>
    </message>
    <message>
        <source>Gap</source>
        <translation>差距</translation>
    </message>
    <message>
        <source>Give a budget of {least} to {most} seeds for each group.</source>
        <translation>请为每组给出 {least} 到 {most} 个种子的预算。</translation>
    </message>
    <message>
        <source>Go on with the trials that were cut short, and train the rest</source>
        <translation>继续被中断的试验，并训练其余试验</translation>
    </message>
    <message>
        <source>Gomoku with AlphaZero</source>
        <translation>用 AlphaZero 下五子棋</translation>
    </message>
    <message>
        <source>Greedy episodes that are played for each point of the reward curve.</source>
        <translation>为奖励曲线的每个点进行的贪心回合数。</translation>
    </message>
    <message>
        <source>Grid worlds</source>
        <translation>网格世界</translation>
    </message>
    <message>
        <source>Group</source>
        <translation>组</translation>
    </message>
    <message>
        <source>Held-out accuracy fell</source>
        <translation>留出准确率下降了</translation>
    </message>
    <message>
        <source>Held-out accuracy improved</source>
        <translation>留出准确率提高了</translation>
    </message>
    <message>
        <source>Here is a clear answer.</source>
        <translation>这是一个清楚的回答。</translation>
    </message>
    <message>
        <source>Hide</source>
        <translation>隐藏</translation>
    </message>
    <message>
        <source>How far a ratio may rise above 1. DAPO uses 0.28, so that unlikely tokens can gain more.</source>
        <translation>比率最多可以比 1 高多少。DAPO 用 0.28，使不太可能的词元能增加得更多。</translation>
    </message>
    <message>
        <source>How far runs fall short of 1. Lower is better.</source>
        <translation>各次运行比 1 差多少。越低越好。</translation>
    </message>
    <message>
        <source>How far the values that the search finds outweigh the network&apos;s own preference for a move.</source>
        <translation>搜索得到的价值在多大程度上压过网络自己对着法的偏好。</translation>
    </message>
    <message>
        <source>How many of the latest positions are learnt from.</source>
        <translation>从最近的多少个局面中学习。</translation>
    </message>
    <message>
        <source>How many positions it looks at before each move.</source>
        <translation>它每走一步之前考察多少个局面。</translation>
    </message>
    <message>
        <source>How often each position is trained on, on average.</source>
        <translation>每个局面平均被训练多少次。</translation>
    </message>
    <message>
        <source>How tasks are normalised</source>
        <translation>任务如何归一化</translation>
    </message>
    <message>
        <source>How the values are tried</source>
        <translation>如何尝试这些值</translation>
    </message>
    <message>
        <source>Ids</source>
        <translation>Id</translation>
    </message>
    <message>
        <source>Imported</source>
        <translation>已导入</translation>
    </message>
    <message>
        <source>In Lisbon.</source>
        <translation>在里斯本。</translation>
    </message>
    <message>
        <source>In a ParallelEnv the players move at the same time, and tree search needs them to take turns. Return an AECEnv.</source>
        <translation>在 ParallelEnv 中双方同时行动，而树搜索需要轮流行动。请返回 AECEnv。</translation>
    </message>
    <message>
        <source>In a row</source>
        <translation>连子数</translation>
    </message>
    <message>
        <source>In the games of self-play.</source>
        <translation>在自我对弈的对局中。</translation>
    </message>
    <message>
        <source>In {name}, a player cannot see which move the other made. Tree search would see it, and so cheat. Self-play needs a game in which the observation shows everything.</source>
        <translation>在 {name} 中，一方看不到对方走了哪一步。树搜索却会看到，等于作弊。自我对弈需要观测能显示全部信息的游戏。</translation>
    </message>
    <message>
        <source>In {name}, the same moves can lead to different positions, as with dice or hidden cards. Tree search would foresee them, and so cheat. Self-play needs a game in which only the start is random.</source>
        <translation>在 {name} 中，相同的着法可能导致不同的局面，例如有骰子或暗牌。树搜索会预见它们，等于作弊。自我对弈需要只有开局是随机的游戏。</translation>
    </message>
    <message>
        <source>It arrives on Monday.</source>
        <translation>周一送达。</translation>
    </message>
    <message>
        <source>It ended as soon as it reached its target, so its score is optimistic.</source>
        <translation>它一达到目标就结束了，因此得分偏乐观。</translation>
    </message>
    <message>
        <source>It is thinking…</source>
        <translation>它正在思考…</translation>
    </message>
    <message>
        <source>It reached the solved score</source>
        <translation>它达到了解决分数</translation>
    </message>
    <message>
        <source>It took {share}% of its steps.</source>
        <translation>它用了 {share}% 的步数。</translation>
    </message>
    <message>
        <source>It will take {time} on this machine&apos;s CPU.</source>
        <translation>在本机的 CPU 上将需要 {time}。</translation>
    </message>
    <message>
        <source>Its base model&apos;s</source>
        <translation>同其基础模型</translation>
    </message>
    <message>
        <source>Its search</source>
        <translation>它的搜索</translation>
    </message>
    <message>
        <source>Its search and its value are hidden, so that they give nothing away.</source>
        <translation>它的搜索和价值已隐藏，以免泄露信息。</translation>
    </message>
    <message>
        <source>KL from the network&apos;s policy to the search&apos;s. It falls as the network learns what the search finds.</source>
        <translation>从网络的策略到搜索的策略的 KL。随着网络学会搜索的发现，它会下降。</translation>
    </message>
    <message>
        <source>Language models</source>
        <translation>语言模型</translation>
    </message>
    <message>
        <source>Last checkpoint, step {step:,}</source>
        <translation>最后的检查点，第 {step:,} 步</translation>
    </message>
    <message>
        <source>Learn</source>
        <translation>学习</translation>
    </message>
    <message>
        <source>Legal moves</source>
        <translation>合法着法</translation>
    </message>
    <message>
        <source>Licence</source>
        <translation>许可证</translation>
    </message>
    <message>
        <source>Look less far ahead, which makes returns easier to predict.</source>
        <translation>少看远一些，使回报更容易预测。</translation>
    </message>
    <message>
        <source>MB</source>
        <translation>MB</translation>
    </message>
    <message>
        <source>MiniGrid</source>
        <translation>MiniGrid</translation>
    </message>
    <message>
        <source>Most seeds for each group</source>
        <translation>每组最多的种子数</translation>
    </message>
    <message>
        <source>Move</source>
        <translation>着法</translation>
    </message>
    <message>
        <source>Move limit</source>
        <translation>步数上限</translation>
    </message>
    <message>
        <source>Move {move}</source>
        <translation>着法 {move}</translation>
    </message>
    <message>
        <source>Move {number} is {move}, which is not legal there. The legal moves are {legal}.</source>
        <translation>第 {number} 步是 {move}，它在那里不合法。合法着法是 {legal}。</translation>
    </message>
    <message>
        <source>Moves</source>
        <translation>着法</translation>
    </message>
    <message>
        <source>Moves of self-play to train for. The last games are played to their end.</source>
        <translation>训练的自我对弈步数。最后的对局会进行到结束。</translation>
    </message>
    <message>
        <source>MuJoCo</source>
        <translation>MuJoCo</translation>
    </message>
    <message>
        <source>Name an experiment file or a preset, or else vary task.env.</source>
        <translation>请指定实验文件或预设，或者改变 task.env。</translation>
    </message>
    <message>
        <source>Near the solved score, too close to call</source>
        <translation>接近解决分数，难以判定</translation>
    </message>
    <message>
        <source>New experiment offers every installed environment, and takes your own model and data.</source>
        <translation>“新建实验”提供所有已安装的环境，也接受你自己的模型和数据。</translation>
    </message>
    <message>
        <source>New game</source>
        <translation>新对局</translation>
    </message>
    <message>
        <source>No agent has learnt a game yet</source>
        <translation>还没有智能体学过游戏</translation>
    </message>
    <message>
        <source>No connection</source>
        <translation>没有连接</translation>
    </message>
    <message>
        <source>No connection to {host}</source>
        <translation>无法连接到 {host}</translation>
    </message>
    <message>
        <source>No known fault shows in this run&apos;s curves, so there is no cure to try.</source>
        <translation>这次运行的曲线中没有已知的问题，因此没有可尝试的对策。</translation>
    </message>
    <message>
        <source>No preset matches</source>
        <translation>没有匹配的预设</translation>
    </message>
    <message>
        <source>No runs were given. Give at least one Result, id or folder.</source>
        <translation>没有给出运行。请至少给出一个 Result、id 或文件夹。</translation>
    </message>
    <message>
        <source>No search</source>
        <translation>不搜索</translation>
    </message>
    <message>
        <source>No setting is known to cure this fault. {advice}</source>
        <translation>没有已知的设置能解决这个问题。{advice}</translation>
    </message>
    <message>
        <source>No setting matches</source>
        <translation>没有匹配的设置</translation>
    </message>
    <message>
        <source>No tuned settings are known for this environment, so these follow from its spaces. Planning needs fewer real steps than Q-learning, and a falling learning rate averages out whatever is random.</source>
        <translation>这个环境没有已知的调优设置，因此这些设置由它的空间推出。规划所需的真实步数比 Q 学习少，逐渐下降的学习率会平均掉随机因素。</translation>
    </message>
    <message>
        <source>No tuned settings are known for this environment, so these follow from its spaces. SARSA values the policy that explores, so little exploration is left at the end. A falling learning rate averages out whatever is random.</source>
        <translation>这个环境没有已知的调优设置，因此这些设置由它的空间推出。SARSA 评估的是正在探索的策略，所以最后只保留很少的探索。逐渐下降的学习率会平均掉随机因素。</translation>
    </message>
    <message>
        <source>No verdict yet</source>
        <translation>还没有结论</translation>
    </message>
    <message>
        <source>None matches. For your own, type file.py:name into the form.</source>
        <translation>没有匹配项。要用你自己的环境，请在表单中输入 file.py:name。</translation>
    </message>
    <message>
        <source>None of {count} random games had a winner, so there may be nothing to learn from. The winner is the player with more reward at the end. Check the rewards and task.max_moves.</source>
        <translation>{count} 局随机对局都没有胜者，因此可能没有可学的东西。胜者是结束时奖励更多的一方。请检查奖励和 task.max_moves。</translation>
    </message>
    <message>
        <source>Normalise rewards and observations, so that the networks work with numbers near 1.</source>
        <translation>对奖励和观测做归一化，使网络处理接近 1 的数。</translation>
    </message>
    <message>
        <source>Normalised IQM</source>
        <translation>归一化 IQM</translation>
    </message>
    <message>
        <source>Normalised score</source>
        <translation>归一化得分</translation>
    </message>
    <message>
        <source>Not clearly better than a random policy</source>
        <translation>并不明显优于随机策略</translation>
    </message>
    <message>
        <source>Not my problem.</source>
        <translation>不关我的事。</translation>
    </message>
    <message>
        <source>Nothing there is deleted, and any job continues. Checkpoints that were left there cannot be fetched until you add it again.</source>
        <translation>那里的内容不会被删除，作业也会继续。留在那里的检查点要等你重新添加它之后才能取回。</translation>
    </message>
    <message>
        <source>Notify me of an end or a fault</source>
        <translation>结束或出现问题时通知我</translation>
    </message>
    <message>
        <source>Observation</source>
        <translation>观测</translation>
    </message>
    <message>
        <source>Of each run&apos;s last value, with its bootstrap interval over runs. That holds the true value about 75% of the time with 3 runs, and 87% with 5.</source>
        <translation>取每次运行的最后一个值，并给出跨运行的自助法区间。3 次运行时它约有 75% 的概率包含真实值，5 次时约为 87%。</translation>
    </message>
    <message>
        <source>On the held-out rows</source>
        <translation>在留出行上</translation>
    </message>
    <message>
        <source>On your turn, the moves that it would weigh in your place appear here.</source>
        <translation>轮到你时，这里会显示它在你的位置上会考虑的着法。</translation>
    </message>
    <message>
        <source>Once it has moved, the moves that it weighed appear here.</source>
        <translation>它走子之后，这里会显示它考虑过的着法。</translation>
    </message>
    <message>
        <source>One column (3.4 in)</source>
        <translation>单栏（3.4 英寸）</translation>
    </message>
    <message>
        <source>One network plays both sides, so both need observations of the same shape. They have {first} and {second}.</source>
        <translation>同一个网络为双方走子，因此双方的观测形状必须相同。现在分别是 {first} 和 {second}。</translation>
    </message>
    <message>
        <source>One network proposes moves and predicts who will win, and it plays against itself. Before each move, a tree search looks ahead with the network and finds a better policy. The network then learns that policy, and its value learns how the game ended.</source>
        <translation>一个网络提出着法并预测谁会赢，它与自己对弈。每走一步之前，树搜索借助网络向前推演，找到更好的策略。然后网络学习这个策略，它的价值则学习对局的结果。</translation>
    </message>
    <message>
        <source>One run for each, such as 0-4. Several show how much is luck.</source>
        <translation>每个种子运行一次，例如 0-4。多个种子能显示运气占多少。</translation>
    </message>
    <message>
        <source>Only ppo, grpo and rloo use a reward model, and this is {name}. Remove the stage.</source>
        <translation>只有 ppo、grpo 和 rloo 使用奖励模型，而这是 {name}。请删除这个阶段。</translation>
    </message>
    <message>
        <source>Only the first {count} groups are drawn.</source>
        <translation>只画出前 {count} 组。</translation>
    </message>
    <message>
        <source>Only the first {count} plots are drawn.</source>
        <translation>只画出前 {count} 张图。</translation>
    </message>
    <message>
        <source>Only your own game takes arguments. Remove them.</source>
        <translation>只有你自己的游戏接受参数。请删除它们。</translation>
    </message>
    <message>
        <source>Open the folder</source>
        <translation>打开文件夹</translation>
    </message>
    <message>
        <source>Opponent</source>
        <translation>对手</translation>
    </message>
    <message>
        <source>Optimality gap</source>
        <translation>最优性差距</translation>
    </message>
    <message>
        <source>Options</source>
        <translation>选项</translation>
    </message>
    <message>
        <source>Other runs with news: {count}.</source>
        <translation>有新消息的其他运行：{count}。</translation>
    </message>
    <message>
        <source>Other settings are recommended for this task. {count:,} would change.</source>
        <translation>这个任务有另外的推荐设置。将更改 {count:,} 项。</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>P has no action for state {state}, where episodes go on.</source>
        <translation>回合在状态 {state} 仍会继续，但 P 没有给它任何动作。</translation>
    </message>
    <message>
        <source>P is empty.</source>
        <translation>P 是空的。</translation>
    </message>
    <message>
        <source>Passage</source>
        <translation>材料</translation>
    </message>
    <message>
        <source>Passed to the function that makes your own game.</source>
        <translation>传给创建你自己游戏的函数。</translation>
    </message>
    <message>
        <source>Pause this seed</source>
        <translation>暂停此种子</translation>
    </message>
    <message>
        <source>Pause, stop or resume only the highlighted seed</source>
        <translation>仅暂停、停止或恢复突出显示的种子</translation>
    </message>
    <message>
        <source>Performance profiles</source>
        <translation>性能分布曲线</translation>
    </message>
    <message>
        <source>Planning from a transition table needs Discrete observations and actions. Remove any wrapper that changes them, or choose Dyna-Q or Q-learning.</source>
        <translation>根据转移表规划需要 Discrete 的观测和动作。请去掉改变它们的包装器，或选择 Dyna-Q 或 Q 学习。</translation>
    </message>
    <message>
        <source>Planning needs the environment&apos;s transition table, and this one has none. Choose Dyna-Q or Q-learning, which learn from steps, or give it P[state][action], a list of (probability, next state, reward, terminated), as FrozenLake has.</source>
        <translation>规划需要环境的转移表，而这个环境没有。请选择从交互中学习的 Dyna-Q 或 Q 学习，或像 FrozenLake 那样给它 P[state][action]，即由（概率, 下一状态, 奖励, 是否终止）组成的列表。</translation>
    </message>
    <message>
        <source>Planning steps</source>
        <translation>规划步数</translation>
    </message>
    <message>
        <source>Play against it</source>
        <translation>与它对弈</translation>
    </message>
    <message>
        <source>Players</source>
        <translation>玩家</translation>
    </message>
    <message>
        <source>Playing runs the Python code {code}.</source>
        <translation>对弈会运行 Python 代码 {code}。</translation>
    </message>
    <message>
        <source>Playing {count} episodes…</source>
        <translation>正在进行 {count} 个回合…</translation>
    </message>
    <message>
        <source>Pooling needs an algorithm with scores on two tasks.</source>
        <translation>汇总需要一个在两个任务上都有得分的算法。</translation>
    </message>
    <message>
        <source>Positions that the search looks at before each move. With 0 there is no search, and the network learns from the results of its games alone.</source>
        <translation>搜索在每步之前考察的局面数。为 0 时不搜索，网络只从对局结果中学习。</translation>
    </message>
    <message>
        <source>Prior</source>
        <translation>先验</translation>
    </message>
    <message>
        <source>Probability ratio</source>
        <translation>概率比</translation>
    </message>
    <message>
        <source>Pulls the weights towards 0, as in AdamW.</source>
        <translation>把权重拉向 0，与 AdamW 相同。</translation>
    </message>
    <message>
        <source>Q-learning updates a table after each real step. A model also counts what has followed each state and action. Further updates on steps drawn from that model spread the news, so fewer real steps are needed.</source>
        <translation>Q 学习在每个真实步之后更新表格。同时有一个模型统计每个状态和动作之后发生了什么。再用从该模型抽取的步来更新，可以传播新信息，因此所需的真实步更少。</translation>
    </message>
    <message>
        <source>RLOO</source>
        <translation>RLOO</translation>
    </message>
    <message>
        <source>RLOO has no critic. A response is measured against the others instead.</source>
        <translation>RLOO 没有价值网络，而是把一条回复与其他回复相比。</translation>
    </message>
    <message>
        <source>RLOO rewards a response as a whole, with its KL penalty taken off.</source>
        <translation>RLOO 把一条回复作为整体来奖励，并扣除它的 KL 惩罚。</translation>
    </message>
    <message>
        <source>Raise beta, which holds the model to its reference.</source>
        <translation>提高 beta，它使模型靠近参考模型。</translation>
    </message>
    <message>
        <source>Raise the KL penalty.</source>
        <translation>提高 KL 惩罚。</translation>
    </message>
    <message>
        <source>Random opening</source>
        <translation>随机开局</translation>
    </message>
    <message>
        <source>Random play</source>
        <translation>随机走子</translation>
    </message>
    <message>
        <source>Random policy {score}</source>
        <translation>随机策略 {score}</translation>
    </message>
    <message>
        <source>Ray is not installed. Install it with: {command}</source>
        <translation>尚未安装 Ray。安装命令：{command}</translation>
    </message>
    <message>
        <source>Read {read}; expected {expected}.</source>
        <translation>读到 {read}；应为 {expected}。</translation>
    </message>
    <message>
        <source>Reading the runs…</source>
        <translation>正在读取运行…</translation>
    </message>
    <message>
        <source>Refresh the target network less often.</source>
        <translation>降低目标网络的刷新频率。</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>重命名</translation>
    </message>
    <message>
        <source>Replay buffer</source>
        <translation>回放缓冲区</translation>
    </message>
    <message>
        <source>Resample tied groups</source>
        <translation>重新采样同分的组</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>重置</translation>
    </message>
    <message>
        <source>Responses are cut off before they end</source>
        <translation>回复在结束前被截断</translation>
    </message>
    <message>
        <source>Responses are empty</source>
        <translation>回复为空</translation>
    </message>
    <message>
        <source>Results on {count} tasks</source>
        <translation>{count} 个任务上的结果</translation>
    </message>
    <message>
        <source>Results table</source>
        <translation>结果表</translation>
    </message>
    <message>
        <source>Resume this seed…</source>
        <translation>恢复此种子…</translation>
    </message>
    <message>
        <source>Reuse</source>
        <translation>重复使用</translation>
    </message>
    <message>
        <source>Reward: choice</source>
        <translation>奖励：选择</translation>
    </message>
    <message>
        <source>Reward: choice answer</source>
        <translation>奖励：选择答案</translation>
    </message>
    <message>
        <source>Reward: choice format</source>
        <translation>奖励：选择格式</translation>
    </message>
    <message>
        <source>Reward: math</source>
        <translation>奖励：数学</translation>
    </message>
    <message>
        <source>Reward: math answer</source>
        <translation>奖励：数学答案</translation>
    </message>
    <message>
        <source>Reward: math format</source>
        <translation>奖励：数学格式</translation>
    </message>
    <message>
        <source>Rows cut to {length:,} tokens: {count:,}. Answers that lose their end and get no end token: {answers:,}. Prompts that lose their middle: {prompts:,}.</source>
        <translation>被截断到 {length:,} 个词元的行：{count:,}。失去结尾且不加结束词元的回答：{answers:,}。失去中间部分的提示：{prompts:,}。</translation>
    </message>
    <message>
        <source>Run {id} did not learn a game with AlphaZero. Choose one that did, such as a run of the preset tic-tac-toe.</source>
        <translation>运行 {id} 没有用 AlphaZero 学习游戏。请选择学过的运行，例如预设 tic-tac-toe 的运行。</translation>
    </message>
    <message>
        <source>Run {id} did not train on a Gymnasium environment. Choose one that did.</source>
        <translation>运行 {id} 不是在 Gymnasium 环境上训练的。请另选一个。</translation>
    </message>
    <message>
        <source>Run {id} is not training or waiting to, so there is nothing to do.</source>
        <translation>运行 {id} 既未在训练也未在等待，无需任何操作。</translation>
    </message>
    <message>
        <source>Runs on different tasks ({tasks}) are not comparable, so each task has its own verdicts.</source>
        <translation>不同任务（{tasks}）上的运行不可比较，因此每个任务各有其结论。</translation>
    </message>
    <message>
        <source>SARSA</source>
        <translation>SARSA</translation>
    </message>
    <message>
        <source>Save a figure for a paper as {kind}</source>
        <translation>把论文用图保存为 {kind}</translation>
    </message>
    <message>
        <source>Save a report, a table, a figure or the curves</source>
        <translation>保存报告、表格、图或曲线</translation>
    </message>
    <message>
        <source>Save the table as {kind}</source>
        <translation>把表格保存为 {kind}</translation>
    </message>
    <message>
        <source>Score against lookahead</source>
        <translation>对前瞻对手的得分</translation>
    </message>
    <message>
        <source>Score against random</source>
        <translation>对随机对手的得分</translation>
    </message>
    <message>
        <source>Score the last checkpoint over {count} episodes</source>
        <translation>用 {count} 个回合给最后的检查点打分</translation>
    </message>
    <message>
        <source>Score without search</source>
        <translation>不搜索时的得分</translation>
    </message>
    <message>
        <source>Scores are normalised as follows.</source>
        <translation>得分按如下方式归一化。</translation>
    </message>
    <message>
        <source>Search environments</source>
        <translation>搜索环境</translation>
    </message>
    <message>
        <source>Search settings</source>
        <translation>搜索设置</translation>
    </message>
    <message>
        <source>Search tasks and algorithms</source>
        <translation>搜索任务和算法</translation>
    </message>
    <message>
        <source>Search weight</source>
        <translation>搜索权重</translation>
    </message>
    <message>
        <source>Search&apos;s correction</source>
        <translation>搜索的修正</translation>
    </message>
    <message>
        <source>Second</source>
        <translation>后手</translation>
    </message>
    <message>
        <source>Seconds of processor time for each program, or to compare two mathematical answers.</source>
        <translation>每个程序或每次比较两个数学答案可用的处理器时间（秒）。</translation>
    </message>
    <message>
        <source>Seconds that one call of the function may take. Past it, the run stops and says so.</source>
        <translation>函数的一次调用最多可用的秒数。超时后运行会停止并说明原因。</translation>
    </message>
    <message>
        <source>Seeds can be added only while the runs are grouped by seed.</source>
        <translation>只有按种子分组时才能添加种子。</translation>
    </message>
    <message>
        <source>Seeds cannot be added to “{name}”, which was imported or forked.</source>
        <translation>无法为“{name}”添加种子，它是导入或分叉得到的。</translation>
    </message>
    <message>
        <source>Select all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>Self-play</source>
        <translation>自我对弈</translation>
    </message>
    <message>
        <source>Self-play needs two players, and {name} has {count}.</source>
        <translation>自我对弈需要两个玩家，而 {name} 有 {count} 个。</translation>
    </message>
    <message>
        <source>Self-play with tree search learns a perfect game. Then play against it.</source>
        <translation>带树搜索的自我对弈学会完美的下法。然后与它对弈。</translation>
    </message>
    <message>
        <source>Self-play with tree search learns to set traps. Then try to beat it.</source>
        <translation>带树搜索的自我对弈学会设陷阱。然后试着战胜它。</translation>
    </message>
    <message>
        <source>Set to suit the dataset&apos;s lengths: {settings}.</source>
        <translation>已根据数据集的长度设定：{settings}。</translation>
    </message>
    <message>
        <source>Set to suit the reward: {settings}.</source>
        <translation>已根据奖励设定：{settings}。</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Sheets that are not read: {names}.</source>
        <translation>未读取的工作表：{names}。</translation>
    </message>
    <message>
        <source>Show all roles</source>
        <translation>显示所有角色</translation>
    </message>
    <message>
        <source>Simulations</source>
        <translation>模拟次数</translation>
    </message>
    <message>
        <source>Snake with PPO</source>
        <translation>用 PPO 玩贪吃蛇</translation>
    </message>
    <message>
        <source>So long a line does not fit. Shorten it, or enlarge the board.</source>
        <translation>这么长的连线放不下。请缩短它，或加大棋盘。</translation>
    </message>
    <message>
        <source>Solved</source>
        <translation>已解决</translation>
    </message>
    <message>
        <source>Solved at</source>
        <translation>解决分数</translation>
    </message>
    <message>
        <source>Solved at {score}</source>
        <translation>{score} 分即解决</translation>
    </message>
    <message>
        <source>Solved {score}</source>
        <translation>已解决 {score}</translation>
    </message>
    <message>
        <source>Some runs of “{name}” have not finished. Finish them first.</source>
        <translation>“{name}”的部分运行还没有结束。请先完成它们。</translation>
    </message>
    <message>
        <source>Sort by</source>
        <translation>排序方式</translation>
    </message>
    <message>
        <source>Split</source>
        <translation>划分</translation>
    </message>
    <message>
        <source>Start again with a lower learning rate, and more prompts in each batch.</source>
        <translation>用更低的学习率重新开始，并在每批中放入更多提示。</translation>
    </message>
    <message>
        <source>Steps of each run</source>
        <translation>每次运行的步数</translation>
    </message>
    <message>
        <source>Stop adding seeds</source>
        <translation>停止添加种子</translation>
    </message>
    <message>
        <source>Stop this seed</source>
        <translation>停止此种子</translation>
    </message>
    <message>
        <source>Stop “{name}”?</source>
        <translation>停止“{name}”？</translation>
    </message>
    <message>
        <source>Stopped. What was scored is saved, and Evaluate continues from there.</source>
        <translation>已停止。已打分的部分已保存，“评估”会从那里继续。</translation>
    </message>
    <message>
        <source>Stops at {score}</source>
        <translation>达到 {score} 时停止</translation>
    </message>
    <message>
        <source>Stop…</source>
        <translation>停止…</translation>
    </message>
    <message>
        <source>Stronger colour is better, among the trials on the same task.</source>
        <translation>在同一任务的试验中，颜色越深越好。</translation>
    </message>
    <message>
        <source>Table ({kind})…</source>
        <translation>表格（{kind}）…</translation>
    </message>
    <message>
        <source>Tags, such as baseline</source>
        <translation>标签，例如 baseline</translation>
    </message>
    <message>
        <source>Taken from the score of a response that was cut off. Left empty, it is 0 with a verifier. Otherwise it is 1 with a reward model, or if the response length comes from the data.</source>
        <translation>从被截断回复的得分中扣除。留空时，使用验证器则为 0；否则，使用奖励模型或回复长度由数据决定时为 1。</translation>
    </message>
    <message>
        <source>Talk to a model, or play a game</source>
        <translation>与模型对话，或玩游戏</translation>
    </message>
    <message>
        <source>That is little or no gain. Its settings may not suit the task, or it may need many more steps.</source>
        <translation>几乎没有提升。设置可能不适合这个任务，或者还需要多得多的步数。</translation>
    </message>
    <message>
        <source>The KL coefficient is 0, so there is no penalty, and the KL target is not used.</source>
        <translation>KL 系数为 0，因此没有惩罚，KL 目标也不会被使用。</translation>
    </message>
    <message>
        <source>The adapter in {folder} does not fit its base model: {cause}. Check that it names the model that it was trained on.</source>
        <translation>{folder} 中的适配器与其基础模型不匹配：{cause}。请检查它指明的是否为训练时所用的模型。</translation>
    </message>
    <message>
        <source>The agent leads</source>
        <translation>智能体领先</translation>
    </message>
    <message>
        <source>The agent reached state {state}, for which the transition table P has no legal action. Add it to P, or choose Dyna-Q, which needs no table.</source>
        <translation>智能体到达了状态 {state}，而转移表 P 没有给它合法动作。请把它加入 P，或选择不需要转移表的 Dyna-Q。</translation>
    </message>
    <message>
        <source>The agent wins</source>
        <translation>智能体获胜</translation>
    </message>
    <message>
        <source>The aggregates leave out {names}, for lack of some runs.</source>
        <translation>由于缺少部分运行，汇总不包括 {names}。</translation>
    </message>
    <message>
        <source>The answer is what stands in \boxed, after “the answer is”, or else the last formula. It scores 1 if it equals the gold one as a number, an expression, a tuple, a set or an interval.</source>
        <translation>答案取 \boxed 之中或“the answer is”之后的内容，否则取最后一个公式。作为数、表达式、元组、集合或区间与标准答案相等就得 1 分。</translation>
    </message>
    <message>
        <source>The argument observation must be &apos;image&apos; or &apos;features&apos;, and it is {value}.</source>
        <translation>参数 observation 必须是 &apos;image&apos; 或 &apos;features&apos;，而它是 {value}。</translation>
    </message>
    <message>
        <source>The argument {name} must be a whole number from {least} to {most}, and it is {value}.</source>
        <translation>参数 {name} 必须是 {least} 到 {most} 的整数，而它是 {value}。</translation>
    </message>
    <message>
        <source>The best is bold.</source>
        <translation>最好的用粗体表示。</translation>
    </message>
    <message>
        <source>The cells along each side.</source>
        <translation>每条边上的格数。</translation>
    </message>
    <message>
        <source>The centre is iqm, mean or median, and not &apos;{centre}&apos;.</source>
        <translation>中心值应为 iqm、mean 或 median，而不是“{centre}”。</translation>
    </message>
    <message>
        <source>The channels of each layer of a CNN, such as 32, 32.</source>
        <translation>CNN 每一层的通道数，例如 32, 32。</translation>
    </message>
    <message>
        <source>The charts show only the best {count}.</source>
        <translation>图表只显示最好的 {count} 个。</translation>
    </message>
    <message>
        <source>The chat template of &apos;{model}&apos; refuses a prompt: {error}</source>
        <translation>“{model}”的对话模板拒绝了一个提示：{error}</translation>
    </message>
    <message>
        <source>The checkpoint at step {step:,} holds only the agent. The optimizer, the replay buffer and the Elo ratings start afresh, so the numbers will differ from an unbroken run&apos;s.</source>
        <translation>第 {step:,} 步的检查点只包含智能体。优化器、回放缓冲区和 Elo 等级分将重新开始，因此数值会与未中断的运行不同。</translation>
    </message>
    <message>
        <source>The cures could not be tried.</source>
        <translation>无法尝试这些对策。</translation>
    </message>
    <message>
        <source>The dataset&apos;s own validation and test rows are not trained on: {count:,}.</source>
        <translation>数据集自带的验证行和测试行不用于训练：{count:,}。</translation>
    </message>
    <message>
        <source>The environment cannot be copied, so the search replays the game for every position, which is slow. Keep its whole state in plain attributes.</source>
        <translation>环境无法复制，因此搜索要为每个局面重放整局，速度很慢。请把它的全部状态放在普通属性中。</translation>
    </message>
    <message>
        <source>The environment does not always do what its transition table P says, and the plan is the best only for P. Action {action} in state {state} led to state {after} with a reward of {reward:g}, which P does not list in that form. Remove any wrapper or argument that changes steps or rewards, or choose Dyna-Q.</source>
        <translation>环境并不总是按它的转移表 P 行事，而这个规划只对 P 最优。状态 {state} 下的动作 {action} 到达了状态 {after}，奖励为 {reward:g}，P 中没有这样的记录。请去掉改变步进或奖励的包装器或参数，或选择 Dyna-Q。</translation>
    </message>
    <message>
        <source>The environment variable {name} is not set. Set it, then start RL Workbench again.</source>
        <translation>环境变量 {name} 未设置。请设置它，然后重新启动 RL Workbench。</translation>
    </message>
    <message>
        <source>The environment&apos;s own transition table gives every outcome and its probability. Each step is one sweep, which sets every value to the expected reward plus the best next value. The values converge to the optimal ones, and the loss is the largest change in a sweep.</source>
        <translation>环境自己的转移表给出每种结果及其概率。每一步是一遍迭代，把每个价值设为期望奖励加上最好的下一价值。价值会收敛到最优值，损失是一遍迭代中的最大变化。</translation>
    </message>
    <message>
        <source>The exported network differs from its checkpoint, so nothing was written. Try the other format.</source>
        <translation>导出的网络与其检查点不一致，因此没有写入任何内容。请尝试另一种格式。</translation>
    </message>
    <message>
        <source>The final number is the one in \boxed, after #### or “the answer is”, or else the last. It scores 1 if it equals the gold one. A part of an expression or of a list is no answer.</source>
        <translation>最终数字取 \boxed 之中、#### 或“the answer is”之后的数，否则取最后一个数。与标准答案相等就得 1 分。表达式或列表的一部分不算答案。</translation>
    </message>
    <message>
        <source>The first player leads</source>
        <translation>先手领先</translation>
    </message>
    <message>
        <source>The first player wins</source>
        <translation>先手获胜</translation>
    </message>
    <message>
        <source>The first row of the data</source>
        <translation>数据的第一行</translation>
    </message>
    <message>
        <source>The game gives rewards before its end. Only who has more in total is learnt, so the observation should show the score.</source>
        <translation>这个游戏在结束前就给出奖励。学到的只是谁的总分更高，因此观测应显示比分。</translation>
    </message>
    <message>
        <source>The game is over, so there is no move to make.</source>
        <translation>对局已结束，没有可走的着法。</translation>
    </message>
    <message>
        <source>The game was over after {count} moves. Leave out the rest.</source>
        <translation>对局在 {count} 步后已结束。请去掉其余着法。</translation>
    </message>
    <message>
        <source>The game {name} failed with {kind}: {error} (line {line} of {file}). Fix it, and try again.</source>
        <translation>游戏 {name} 因 {kind} 失败：{error}（{file} 第 {line} 行）。请修复后重试。</translation>
    </message>
    <message>
        <source>The gold answer {quote} is not one number. Use the kind math, which reads expressions, tuples and sets, or fix the row.</source>
        <translation>标准答案 {quote} 不是单个数字。请使用能读取表达式、元组和集合的 math 类型，或改正该行。</translation>
    </message>
    <message>
        <source>The gold answer {quote} names none of the row&apos;s options. Give its letter, its index or its text, and the options in a column called options or choices.</source>
        <translation>标准答案 {quote} 不对应该行的任何选项。请给出选项的字母、序号或文本，并把选项放在名为 options 或 choices 的列中。</translation>
    </message>
    <message>
        <source>The last row of {file} is a total, and was left out.</source>
        <translation>{file} 的最后一行是合计，已排除。</translation>
    </message>
    <message>
        <source>The lower end of its 95% interval.</source>
        <translation>其 95% 区间的下端。</translation>
    </message>
    <message>
        <source>The mean log-ratio to the reference when each prompt is given another row&apos;s answer, and at least 0.</source>
        <translation>给每个提示配上另一行的回答时，相对于参考模型的平均对数比，最小为 0。</translation>
    </message>
    <message>
        <source>The mean of the middle half of all runs.</source>
        <translation>所有运行中间一半的平均值。</translation>
    </message>
    <message>
        <source>The mean of the tasks&apos; means.</source>
        <translation>各任务平均值的平均值。</translation>
    </message>
    <message>
        <source>The median of the tasks&apos; means.</source>
        <translation>各任务平均值的中位数。</translation>
    </message>
    <message>
        <source>The metric log of run {id} is cut short: it ends at step {step:,.0f}, and the run wrote more, up to step {total:,}. Its final scores come from run.json. Copy metrics.jsonl again if you can.</source>
        <translation>运行 {id} 的指标日志不完整：它止于第 {step:,.0f} 步，而该运行写入了更多内容，直到第 {total:,} 步。最终得分取自 run.json。如果可以，请重新复制 metrics.jsonl。</translation>
    </message>
    <message>
        <source>The metric, the grouping, the centre and the horizontal axis</source>
        <translation>指标、分组、中心值和横轴</translation>
    </message>
    <message>
        <source>The model &apos;{hub_id}&apos; is gated. Accept its licence at huggingface.co/{hub_id}, and log in with `hf auth login`.</source>
        <translation>模型“{hub_id}”需要授权。请在 huggingface.co/{hub_id} 接受其许可协议，并用 `hf auth login` 登录。</translation>
    </message>
    <message>
        <source>The model already solves nearly all of these problems. Choose harder ones.</source>
        <translation>模型已经能解出几乎所有这些题目。请选择更难的题目。</translation>
    </message>
    <message>
        <source>The model answers each prompt several times. An answer&apos;s reward is its score, less a price for straying from the frozen starting model. Answers that beat the mean of the others become likelier.</source>
        <translation>模型对每个提示回答多次。一个回答的奖励是它的得分减去偏离冻结的初始模型的代价。好于其他回答平均值的回答会变得更可能。</translation>
    </message>
    <message>
        <source>The model can score well by learning only length</source>
        <translation>模型只学长度就能得高分</translation>
    </message>
    <message>
        <source>The model cannot read rows this long. Shorten them, or choose a model with a longer context.</source>
        <translation>模型读不了这么长的行。请缩短它们，或选择上下文更长的模型。</translation>
    </message>
    <message>
        <source>The model ended at once even before training, so it does not know this kind of prompt.</source>
        <translation>模型在训练前就立即结束回复，说明它不认识这类提示。</translation>
    </message>
    <message>
        <source>The model gives one answer to every prompt</source>
        <translation>模型对每个提示都给出同一个答案</translation>
    </message>
    <message>
        <source>The model keeps the system prompt that it was trained with: &quot;{text}&quot;. To change it, set task.system_prompt.</source>
        <translation>模型沿用训练时的系统提示词：“{text}”。要更改，请设置 task.system_prompt。</translation>
    </message>
    <message>
        <source>The model keeps the template arguments that it was trained with: {values}.</source>
        <translation>模型沿用训练时的模板参数：{values}。</translation>
    </message>
    <message>
        <source>The model was trained with another system prompt, which task.system_prompt replaces.</source>
        <translation>模型训练时用的是另一个系统提示词，现由 task.system_prompt 取代。</translation>
    </message>
    <message>
        <source>The model&apos;s chat template leaves out a system prompt wherever it is put. Remove it, or turn off task.chat_template.</source>
        <translation>无论放在哪里，模型的对话模板都会略去系统提示词。请删除它，或关闭 task.chat_template。</translation>
    </message>
    <message>
        <source>The model&apos;s chat template never reads {name}, so it has no effect. {hint}</source>
        <translation>模型的对话模板从不读取 {name}，因此它不起作用。{hint}</translation>
    </message>
    <message>
        <source>The model&apos;s chat template refuses a plain question: {error}. Check these arguments.</source>
        <translation>模型的对话模板拒绝了一个普通问题：{error}。请检查这些参数。</translation>
    </message>
    <message>
        <source>The model&apos;s chat template refuses this conversation: {error}. Start a new one.</source>
        <translation>模型的对话模板拒绝这段对话：{error}。请开始新对话。</translation>
    </message>
    <message>
        <source>The model&apos;s chat template {does} (rows: {count:,}).</source>
        <translation>模型的对话模板{does}（{count:,} 行）。</translation>
    </message>
    <message>
        <source>The model&apos;s context is full. Start a new conversation.</source>
        <translation>模型的上下文已满。请开始新对话。</translation>
    </message>
    <message>
        <source>The model&apos;s own</source>
        <translation>模型自带的</translation>
    </message>
    <message>
        <source>The model&apos;s own responses</source>
        <translation>模型自己的回复</translation>
    </message>
    <message>
        <source>The most moves that a search chooses between.</source>
        <translation>一次搜索最多在多少个着法之间选择。</translation>
    </message>
    <message>
        <source>The most that this noise can be.</source>
        <translation>这种噪声的最大幅度。</translation>
    </message>
    <message>
        <source>The most tokens in a prompt and its response. A longer row loses the middle of its prompt, then the end of its response.</source>
        <translation>提示及其回复的最大词元数。更长的行先截去提示的中间，再截去回复的末尾。</translation>
    </message>
    <message>
        <source>The most tokens in a prompt and its response. A prompt that leaves no room for a whole response loses its middle.</source>
        <translation>提示及其回复的最大词元数。若提示没有给完整回复留下空间，则截去其中间部分。</translation>
    </message>
    <message>
        <source>The name by which that server knows the judge.</source>
        <translation>该服务器对评判模型使用的名称。</translation>
    </message>
    <message>
        <source>The network acts from -1 to 1, which is mapped onto each continuous action&apos;s bounds. The initial std is in those units too.</source>
        <translation>网络在 -1 到 1 之间行动，再映射到每个连续动作的上下界。初始标准差也用这个单位。</translation>
    </message>
    <message>
        <source>The network&apos;s layers are not those of the checkpoint {path}. Put the settings or your own class back as they were, or train a new run.</source>
        <translation>网络的层与检查点 {path} 的不同。请把设置或你自己的类改回原样，或训练一次新的运行。</translation>
    </message>
    <message>
        <source>The network&apos;s own first choice, against the two fixed opponents.</source>
        <translation>网络自己的首选着法，对两个固定对手。</translation>
    </message>
    <message>
        <source>The normalised IQM is {a} for “{first}” and {b} for “{second}”.</source>
        <translation>“{first}”的归一化 IQM 是 {a}，“{second}”的是 {b}。</translation>
    </message>
    <message>
        <source>The observation holds nothing but the action_mask. Add the position.</source>
        <translation>观测中只有 action_mask。请加上局面。</translation>
    </message>
    <message>
        <source>The observation holds only Text, which agents here cannot read. Wrap the environment so that it gives a fixed number of numbers.</source>
        <translation>观测中只有 Text，这里的智能体无法读取。请包装环境，使它给出固定数量的数字。</translation>
    </message>
    <message>
        <source>The observation&apos;s text ({names}) is left out, since agents here read only numbers.</source>
        <translation>观测中的文本（{names}）已略去，因为这里的智能体只读取数字。</translation>
    </message>
    <message>
        <source>The observations leave their space, and the network may not tell such values apart. They ran from {least:g} to {most:g}, and the space from {low:g} to {high:g}. Widen the space.</source>
        <translation>观测超出了它的空间，网络可能无法区分这样的值。它们的范围是 {least:g} 到 {most:g}，而空间是 {low:g} 到 {high:g}。请放宽空间。</translation>
    </message>
    <message>
        <source>The observations of {title} have very different scales. While {large} reached {most:.3g}, {small} reached only {least:.3g}, so a network will hardly notice it. Set algorithm.normalise_observations = true, or rescale them.</source>
        <translation>{title} 的观测尺度相差很大。{large} 达到 {most:.3g}，而 {small} 只有 {least:.3g}，网络几乎注意不到后者。请设置 algorithm.normalise_observations = true，或重新缩放观测。</translation>
    </message>
    <message>
        <source>The observations or moves of this game are not those that the checkpoint learnt from. Use the game that it trained on, or train a new run.</source>
        <translation>这个游戏的观测或着法与检查点学习时的不同。请使用它训练时的游戏，或训练一次新的运行。</translation>
    </message>
    <message>
        <source>The probabilities of {place} add up to {total:g}.</source>
        <translation>{place} 的概率之和是 {total:g}。</translation>
    </message>
    <message>
        <source>The prompt repeated</source>
        <translation>重复提示</translation>
    </message>
    <message>
        <source>The relative errors of a layer and its gradients are: {errors}.</source>
        <translation>一层网络及其梯度的相对误差为：{errors}。</translation>
    </message>
    <message>
        <source>The report has {count} more verdicts.</source>
        <translation>报告中还有 {count} 条结论。</translation>
    </message>
    <message>
        <source>The response holds no final answer.</source>
        <translation>回复中没有最终答案。</translation>
    </message>
    <message>
        <source>The response names no option.</source>
        <translation>回复没有给出任何选项。</translation>
    </message>
    <message>
        <source>The response names one option, by its letter or its text. Naming several is no answer. The gold answer is a letter, an index or the option&apos;s text.</source>
        <translation>回复用字母或文本给出一个选项。给出多个不算答案。标准答案可以是字母、序号或选项的文本。</translation>
    </message>
    <message>
        <source>The response names several options.</source>
        <translation>回复给出了多个选项。</translation>
    </message>
    <message>
        <source>The response&apos;s final answer is not one number.</source>
        <translation>回复的最终答案不是单个数字。</translation>
    </message>
    <message>
        <source>The response&apos;s thinking never ends.</source>
        <translation>回复的思考没有结束。</translation>
    </message>
    <message>
        <source>The return that the agent learns from, after wrappers have clipped or normalised the rewards.</source>
        <translation>包装器对奖励做截断或归一化之后，智能体用来学习的回报。</translation>
    </message>
    <message>
        <source>The reward began at {start} and is {now} after {step:,} steps.</source>
        <translation>奖励起初为 {start}，{step:,} 步后为 {now}。</translation>
    </message>
    <message>
        <source>The reward counts the starter&apos;s keywords: helpful, accurate and clear. To have the reward proposed from this dataset, set task.reward to [].</source>
        <translation>该奖励统计的是入门任务的关键词：helpful、accurate 和 clear。要根据此数据集推荐奖励，请把 task.reward 设为 []。</translation>
    </message>
    <message>
        <source>The reward does not tell responses apart</source>
        <translation>奖励区分不出回复的好坏</translation>
    </message>
    <message>
        <source>The reward finds no answer in most responses</source>
        <translation>奖励在大多数回复中找不到答案</translation>
    </message>
    <message>
        <source>The reward for a nat of entropy at the start.</source>
        <translation>开始时每奈特熵的奖励。</translation>
    </message>
    <message>
        <source>The reward is no longer a number</source>
        <translation>奖励不再是数字</translation>
    </message>
    <message>
        <source>The reward of {title} was always zero under random actions. That is normal where only a distant goal pays, and learning begins once the agent reaches it. Otherwise, check the reward that step returns.</source>
        <translation>在随机动作下，{title} 的奖励始终为零。如果只有遥远的目标才有奖励，这很正常，智能体到达目标后就会开始学习。否则请检查 step 返回的奖励。</translation>
    </message>
    <message>
        <source>The reward {kind} suits the dataset&apos;s rows. Make sure that it is what you want.</source>
        <translation>奖励 {kind} 适合这个数据集的行。请确认这是你想要的。</translation>
    </message>
    <message>
        <source>The rows are in {file}</source>
        <translation>各行已写入 {file}</translation>
    </message>
    <message>
        <source>The rows are pairs, so it imitates their chosen answers.</source>
        <translation>这些行是成对的，所以它模仿其中被选中的回答。</translation>
    </message>
    <message>
        <source>The rows are problems, so it imitates their solutions.</source>
        <translation>这些行是题目，所以它模仿题目的解答。</translation>
    </message>
    <message>
        <source>The rows are written as CSV. Give a file whose name ends in .csv, not {path}.</source>
        <translation>各行以 CSV 写出。请给出以 .csv 结尾的文件名，而不是 {path}。</translation>
    </message>
    <message>
        <source>The run finishes at the first evaluation that reaches this score: the return, the held-out reward or accuracy, or for SFT a held-out loss this low.</source>
        <translation>运行在首次达到此分数的评估处完成。分数指回报、留出奖励或准确率；对 SFT 而言，是留出损失降到此值。</translation>
    </message>
    <message>
        <source>The run is not learning</source>
        <translation>这次运行没有在学习</translation>
    </message>
    <message>
        <source>The run&apos;s held-out rows</source>
        <translation>该运行的留出行</translation>
    </message>
    <message>
        <source>The run&apos;s own, or from the data</source>
        <translation>该运行自己的，或根据数据确定</translation>
    </message>
    <message>
        <source>The runs of “{name}” differ in more than their seed.</source>
        <translation>“{name}”的各次运行不只是种子不同。</translation>
    </message>
    <message>
        <source>The same help desk and reward as PPO&apos;s, learnt by comparing answers to one prompt, with no value head.</source>
        <translation>服务台和奖励与 PPO 的相同，但通过比较同一提示的多个回答来学习，不需要价值头。</translation>
    </message>
    <message>
        <source>The sandbox was ended while it ran.</source>
        <translation>沙箱在运行时被终止。</translation>
    </message>
    <message>
        <source>The score from the scorer that each row&apos;s data source picked.</source>
        <translation>由每行的数据来源所选定的评分器给出的分数。</translation>
    </message>
    <message>
        <source>The score is not a finite number.</source>
        <translation>得分不是有限的数。</translation>
    </message>
    <message>
        <source>The score is the share of these words or phrases that the response holds. Repeats earn nothing.</source>
        <translation>分数是回复中包含这些词语的比例。重复不加分。</translation>
    </message>
    <message>
        <source>The score less the KL penalty, which is what PPO maximises.</source>
        <translation>分数减去 KL 惩罚，即 PPO 要最大化的量。</translation>
    </message>
    <message>
        <source>The second model&apos;s response</source>
        <translation>第二个模型的回复</translation>
    </message>
    <message>
        <source>The second player leads</source>
        <translation>后手领先</translation>
    </message>
    <message>
        <source>The second player wins</source>
        <translation>后手获胜</translation>
    </message>
    <message>
        <source>The seeds reached steps {step:,} to {most:,}. Each resumes from its last checkpoint.</source>
        <translation>各种子已训练到第 {step:,} 至 {most:,} 步。每个种子从各自最后一个检查点恢复。</translation>
    </message>
    <message>
        <source>The sequential test ends at {most} seeds.</source>
        <translation>序贯检验在 {most} 个种子时结束。</translation>
    </message>
    <message>
        <source>The settings below are for {title}. The others get their own, and any value that you type here.</source>
        <translation>下面的设置用于 {title}。其他算法使用各自的设置，以及你在这里输入的值。</translation>
    </message>
    <message>
        <source>The share of TRPO&apos;s full step that the line search accepted; 0 if it accepted none.</source>
        <translation>线搜索接受了 TRPO 完整步长的多大比例；未接受则为 0。</translation>
    </message>
    <message>
        <source>The share of a batch that a verifier found right, counting those that were given a start.</source>
        <translation>一批回复中被验证器判为正确的比例，包括给了开头的回复。</translation>
    </message>
    <message>
        <source>The share of a batch&apos;s pairs ranked rightly.</source>
        <translation>一批数据对中排序正确的比例。</translation>
    </message>
    <message>
        <source>The share of a batch&apos;s trained tokens that were the model&apos;s likeliest.</source>
        <translation>一批参与训练的词元中，恰为模型最可能词元的比例。</translation>
    </message>
    <message>
        <source>The share of a response&apos;s pairs of adjacent tokens that came earlier in it.</source>
        <translation>一条回复的相邻词元对中，此前已在该回复里出现过的比例。</translation>
    </message>
    <message>
        <source>The share of all problems&apos; stages that are behind them.</source>
        <translation>所有题目的各阶段中已经完成的比例。</translation>
    </message>
    <message>
        <source>The share of answers whose label is good.</source>
        <translation>标签为好的回答所占的比例。</translation>
    </message>
    <message>
        <source>The share of calls that gave an error.</source>
        <translation>出错的调用所占比例。</translation>
    </message>
    <message>
        <source>The share of fresh episodes that reach the goal.</source>
        <translation>新回合中到达目标的比例。</translation>
    </message>
    <message>
        <source>The share of groups whose responses all scored the same, and so teach nothing.</source>
        <translation>所有回复得分都相同、因而教不了任何东西的组所占比例。</translation>
    </message>
    <message>
        <source>The share of held-out problems solved from the bare prompt (pass@1), or of held-out pairs ranked as they were labelled.</source>
        <translation>只给提示就解出的留出题目比例（pass@1），或留出数据对中排序与标签一致的比例。</translation>
    </message>
    <message>
        <source>The share of held-out problems solved from the bare prompt.</source>
        <translation>只给提示就解出的留出题目比例。</translation>
    </message>
    <message>
        <source>The share of held-out tokens that were the model&apos;s likeliest.</source>
        <translation>留出词元中恰为模型最可能词元的比例。</translation>
    </message>
    <message>
        <source>The share of labels taken to be wrong. Above 0, the loss corrects for them (TRL&apos;s robust DPO).</source>
        <translation>假定有误的标签比例。大于 0 时，损失会对此作修正（TRL 的 robust DPO）。</translation>
    </message>
    <message>
        <source>The share of pairs in which it scores the chosen answer higher.</source>
        <translation>它给被选回答打分更高的数据对比例。</translation>
    </message>
    <message>
        <source>The share of pairs in which the chosen answer has more characters.</source>
        <translation>被选回答字符更多的数据对比例。</translation>
    </message>
    <message>
        <source>The share of probability ratios outside the clip range.</source>
        <translation>超出裁剪范围的概率比所占比例。</translation>
    </message>
    <message>
        <source>The share of problems that are given none of a solution.</source>
        <translation>完全不给解答的题目比例。</translation>
    </message>
    <message>
        <source>The share of programs that pass every test.</source>
        <translation>通过全部测试的程序比例。</translation>
    </message>
    <message>
        <source>The share of programs that run, but give a wrong answer.</source>
        <translation>能运行但答案错误的程序比例。</translation>
    </message>
    <message>
        <source>The share of responses from which an answer could be read.</source>
        <translation>能从中读出答案的回复比例。</translation>
    </message>
    <message>
        <source>The share of responses that are not valid Python.</source>
        <translation>不是合法 Python 的回复比例。</translation>
    </message>
    <message>
        <source>The share of responses that end in the right number.</source>
        <translation>最终数字正确的回复比例。</translation>
    </message>
    <message>
        <source>The share of responses that give the commonest text. Near 1, every prompt gets one answer.</source>
        <translation>给出最常见文本的回复所占的比例。接近 1 时，所有提示都得到同一个回答。</translation>
    </message>
    <message>
        <source>The share of responses that pick the right option.</source>
        <translation>选对选项的回复所占的比例。</translation>
    </message>
    <message>
        <source>The share of responses that were not cut off.</source>
        <translation>未被截断的回复比例。</translation>
    </message>
    <message>
        <source>The share of responses whose answer equals the gold one.</source>
        <translation>答案等于标准答案的回复所占的比例。</translation>
    </message>
    <message>
        <source>The share of responses with no text.</source>
        <translation>没有文本的回复所占的比例。</translation>
    </message>
    <message>
        <source>The share of right answers from this start. A higher start is given more of the solution.</source>
        <translation>从该起点出发的正确率。起点编号越大，给出的解答越多。</translation>
    </message>
    <message>
        <source>The share of rows kept out of training, to evaluate on. They are the same whatever the seed.</source>
        <translation>不参与训练、留作评估的行的比例。无论种子是多少，这些行都相同。</translation>
    </message>
    <message>
        <source>The share of runs above each normalised score.</source>
        <translation>高于各归一化得分的运行所占的比例。</translation>
    </message>
    <message>
        <source>The share of texts to which the classifier gives the rewarded label.</source>
        <translation>分类器给出受奖励标签的文本比例。</translation>
    </message>
    <message>
        <source>The share of the games of self-play that were drawn.</source>
        <translation>自我对弈中平局所占的比例。</translation>
    </message>
    <message>
        <source>The share of the groups that were trained on whose responses still all scored the same.</source>
        <translation>用于训练的组中，所有回复仍然同分的组所占的比例。</translation>
    </message>
    <message>
        <source>The share of the keywords in a response. It is shown before its weight.</source>
        <translation>回复中包含关键词的比例。显示的是加权前的值。</translation>
    </message>
    <message>
        <source>The share of the policy&apos;s tokens on lines that never ran.</source>
        <translation>策略的词元中位于从未执行的行上的比例。</translation>
    </message>
    <message>
        <source>The share of the run over which ε or the temperature falls.</source>
        <translation>ε 或温度在整个运行的多大比例内完成下降。</translation>
    </message>
    <message>
        <source>The share of the time that the GPU was busy, with any program. On the CPU, the training process&apos;s share of all cores.</source>
        <translation>GPU 忙于任何程序的时间占比。在 CPU 上，则是训练进程占全部核心的比例。</translation>
    </message>
    <message>
        <source>The share of the updates over which the learning rate rises from zero.</source>
        <translation>学习率从零升起所占的更新比例。</translation>
    </message>
    <message>
        <source>The share of the way that a target network moves towards the learning one at each update.</source>
        <translation>每次更新时，目标网络向学习中的网络移动的比例。</translation>
    </message>
    <message>
        <source>The share that raise an error, exit early or pass a limit.</source>
        <translation>抛出错误、提前退出或超出限制的比例。</translation>
    </message>
    <message>
        <source>The share that were not cut off.</source>
        <translation>未被截断的比例。</translation>
    </message>
    <message>
        <source>The share with at least one answered call.</source>
        <translation>至少有一次调用得到应答的比例。</translation>
    </message>
    <message>
        <source>The share with no text.</source>
        <translation>没有文本的回复所占的比例。</translation>
    </message>
    <message>
        <source>The shares of a batch&apos;s programs that pass, fail or have an error.</source>
        <translation>一批程序中通过、未通过和出错的比例。</translation>
    </message>
    <message>
        <source>The shorter response is the better one {share:.0%} of the time.</source>
        <translation>在 {share:.0%} 的情况下，较短的回复就是较好的回复。</translation>
    </message>
    <message>
        <source>The simplest policy gradient learns to balance a pole.</source>
        <translation>最简单的策略梯度学会平衡一根杆子。</translation>
    </message>
    <message>
        <source>The size of each gradient step.</source>
        <translation>每个梯度步骤的大小。</translation>
    </message>
    <message>
        <source>The size of the critic&apos;s steps.</source>
        <translation>价值网络的步长。</translation>
    </message>
    <message>
        <source>The size of the discriminator&apos;s gradient steps.</source>
        <translation>判别器梯度步骤的大小。</translation>
    </message>
    <message>
        <source>The solved score is {solved}, and a random policy scores {random}.</source>
        <translation>解决分数是 {solved}，随机策略的得分是 {random}。</translation>
    </message>
    <message>
        <source>The solved score is {solved}.</source>
        <translation>解决分数是 {solved}。</translation>
    </message>
    <message>
        <source>The standard algorithm balances a pole in seconds.</source>
        <translation>标准算法几秒钟就学会平衡杆子。</translation>
    </message>
    <message>
        <source>The standard deviation of the noise on each action in training, for actions from -1 to 1.</source>
        <translation>训练时加在每个动作上的噪声的标准差，按 -1 到 1 的动作计。</translation>
    </message>
    <message>
        <source>The standard deviation of the noise on the next action in a critic&apos;s target.</source>
        <translation>价值网络的目标中，加在下一个动作上的噪声的标准差。</translation>
    </message>
    <message>
        <source>The standard deviation that continuous actions start with.</source>
        <translation>连续动作的初始标准差。</translation>
    </message>
    <message>
        <source>The standard error of the held-out reward.</source>
        <translation>留出奖励的标准误。</translation>
    </message>
    <message>
        <source>The starter model is tiny, so it takes larger steps than a model from the hub.</source>
        <translation>入门模型很小，所以步长比 Hub 上的模型大。</translation>
    </message>
    <message>
        <source>The step size that the schedule gave.</source>
        <translation>调度给出的步长。</translation>
    </message>
    <message>
        <source>The steps in {file} begin again and again, so they were added up.</source>
        <translation>{file} 中的步数反复重新开始，因此已累加。</translation>
    </message>
    <message>
        <source>The sweep is still stopping. Resume it once its trials have been saved.</source>
        <translation>扫描仍在停止中。请等它的试验保存后再恢复。</translation>
    </message>
    <message>
        <source>The system prompt, template settings or tools of {models} differ from those of A. To ask all alike, set system_prompt, template_args, chat_template or tools.</source>
        <translation>{models} 的系统提示、模板设置或工具与 A 不同。要以相同方式询问，请设置 system_prompt、template_args、chat_template 或 tools。</translation>
    </message>
    <message>
        <source>The table finds the path along the cliff&apos;s edge.</source>
        <translation>表格找到沿悬崖边的路径。</translation>
    </message>
    <message>
        <source>The temperature after the decay.</source>
        <translation>衰减结束后的温度。</translation>
    </message>
    <message>
        <source>The tests did not finish within the limits.</source>
        <translation>测试未能在限制内完成。</translation>
    </message>
    <message>
        <source>The time is that for {rows:,} rows.</source>
        <translation>时间按 {rows:,} 行估算。</translation>
    </message>
    <message>
        <source>The tokens in a held-out response.</source>
        <translation>一条留出回复的词元数。</translation>
    </message>
    <message>
        <source>The tokens that the policy wrote in a response.</source>
        <translation>一条回复中由策略写出的词元数。</translation>
    </message>
    <message>
        <source>The tool {name} did not return within its time limit of {seconds:g} seconds, for the arguments {arguments}. Fix it, or raise its time_limit.</source>
        <translation>工具 {name} 未在 {seconds:g} 秒的时间限制内返回，参数为 {arguments}。请修正它，或调高它的 time_limit。</translation>
    </message>
    <message>
        <source>The training process ended with status {exit_status}. See the log for the cause.</source>
        <translation>训练进程以状态 {exit_status} 结束。原因请查看日志。</translation>
    </message>
    <message>
        <source>The trials in training are saved, and no more start. You can resume it later.</source>
        <translation>正在训练的试验会被保存，不再启动新的试验。你可以稍后恢复。</translation>
    </message>
    <message>
        <source>The two models keep giving equal answers. Try a higher temperature, or other models.</source>
        <translation>两个模型总是给出相同的回答。请试试更高的温度或其他模型。</translation>
    </message>
    <message>
        <source>The update makes a token likelier where this is positive.</source>
        <translation>此值为正时，更新会使该词元更可能出现。</translation>
    </message>
    <message>
        <source>The updates were so large that the model now ends every response at once.</source>
        <translation>更新过大，模型现在会立即结束每个回复。</translation>
    </message>
    <message>
        <source>The upper end of held-out accuracy&apos;s 95% interval.</source>
        <translation>留出准确率 95% 区间的上限。</translation>
    </message>
    <message>
        <source>The upper end of its 95% interval.</source>
        <translation>其 95% 区间的上端。</translation>
    </message>
    <message>
        <source>The value loss&apos;s weight in the total.</source>
        <translation>价值损失在总损失中的权重。</translation>
    </message>
    <message>
        <source>The values had not converged after {sweeps:,} sweeps. The last changed one by {change:.2g}, so resume the run with more training.steps, or lower algorithm.gamma.</source>
        <translation>经过 {sweeps:,} 遍迭代，价值仍未收敛。最后一遍使某个价值改变了 {change:.2g}，因此请用更大的 training.steps 恢复运行，或降低 algorithm.gamma。</translation>
    </message>
    <message>
        <source>The weight of a reward one action later.</source>
        <translation>晚一个动作的奖励的权重。</translation>
    </message>
    <message>
        <source>The weight of the critic&apos;s error in the loss.</source>
        <translation>价值网络的误差在损失中的权重。</translation>
    </message>
    <message>
        <source>The weight of the past in a problem&apos;s moving pass rate. At 0 only its last attempt counts.</source>
        <translation>题目的滑动通过率中历史所占的权重。为 0 时只看最近一次尝试。</translation>
    </message>
    <message>
        <source>The weights at step {step:,} are not finite, since training had diverged. Choose an earlier checkpoint, such as the best.</source>
        <translation>由于训练已发散，第 {step:,} 步的权重不是有限值。请选择更早的检查点，例如最佳检查点。</translation>
    </message>
    <message>
        <source>The weights at step {step:,} are not finite, since training had diverged. Export an earlier checkpoint, such as the best.</source>
        <translation>训练已发散，第 {step:,} 步的权重不是有限值。请导出更早的检查点，例如最佳检查点。</translation>
    </message>
    <message>
        <source>The whole CPU</source>
        <translation>整个 CPU</translation>
    </message>
    <message>
        <source>The whole loss that the update minimises.</source>
        <translation>更新所最小化的总损失。</translation>
    </message>
    <message>
        <source>The whole pipeline in one click: imitate good answers, learn a reward from preferences, then run PPO on it.</source>
        <translation>一键完成整条流程：模仿好的回答，从偏好中学习奖励，再用它运行 PPO。</translation>
    </message>
    <message>
        <source>The width of each adapter.</source>
        <translation>每个适配器的宽度。</translation>
    </message>
    <message>
        <source>The width of each hidden layer, such as 64, 64.</source>
        <translation>每个隐藏层的宽度，例如 64, 64。</translation>
    </message>
    <message>
        <source>The width of the actor&apos;s LSTM and of the critic&apos;s.</source>
        <translation>策略网络和价值网络各自的 LSTM 的宽度。</translation>
    </message>
    <message>
        <source>The wrapper {name} failed with {kind}: {error}. Check its arguments, and its place in the list. It was given the observations {space}.</source>
        <translation>包装器 {name} 出错，{kind}：{error}。请检查它的参数及其在列表中的位置。它收到的观测是 {space}。</translation>
    </message>
    <message>
        <source>{tokens:.0f} tokens/s</source>
        <translation>{tokens:.0f} 词元/秒</translation>
    </message>
    <message>
        <source>{variants} × {seeds}, about {time}</source>
        <translation>{variants} × {seeds}，约 {time}</translation>
    </message>
    <message>
        <source>“{best}” is clearly better than {others}.</source>
        <translation>“{best}”明显优于{others}。</translation>
    </message>
    <message>
        <source>“{first}” cannot be said to beat “{second}”</source>
        <translation>不能说“{first}”胜过“{second}”</translation>
    </message>
    <message>
        <source>“{first}” is better than “{second}”</source>
        <translation>“{first}”优于“{second}”</translation>
    </message>
    <message>
        <source>“{first}” is higher than “{second}”</source>
        <translation>“{first}”高于“{second}”</translation>
    </message>
    <message>
        <source>“{first}” ranks first over {count} tasks</source>
        <translation>“{first}”在 {count} 个任务上排名第一</translation>
    </message>
    <message>
        <source>“{name}” is still training. Wait for it, or stop it.</source>
        <translation>“{name}”仍在训练。请等待，或停止它。</translation>
    </message>
    <message>
        <source>† marks a score that is clearly better than every other on its task.</source>
        <translation>† 表示该得分明显优于同一任务上的其他所有得分。</translation>
    </message>
    <message>
        <source>Their times come from different devices: {devices}.</source>
        <translation>它们的用时来自不同的设备：{devices}。</translation>
    </message>
    <message>
        <source>There are no values to try. Give a list, or for numbers a range such as 1..5.</source>
        <translation>没有可尝试的值。请给出列表；数字也可以给范围，如 1..5。</translation>
    </message>
    <message>
        <source>There are too few seeds to tell groups of under {fewest} runs apart.</source>
        <translation>种子太少，无法区分不足 {fewest} 次运行的组。</translation>
    </message>
    <message>
        <source>There is no &apos;{name}&apos; in the queue. {advice}</source>
        <translation>队列中没有“{name}”。{advice}</translation>
    </message>
    <message>
        <source>There is no checkpoint &apos;{name}&apos;. Choose last, best or a step: {steps}.</source>
        <translation>没有检查点“{name}”。请选择 last、best 或某一步：{steps}。</translation>
    </message>
    <message>
        <source>There is no checkpoint to fork yet. One is saved at each evaluation and stop.</source>
        <translation>还没有可供分叉的检查点。每次评估和停止时都会保存一个。</translation>
    </message>
    <message>
        <source>There is no file or folder &apos;{name}&apos;, and no such dataset could be fetched from the hub. Check the spelling and the connection. ({reason})</source>
        <translation>没有文件或文件夹“{name}”，也无法从 Hub 获取这个数据集。请检查拼写和网络连接。({reason})</translation>
    </message>
    <message>
        <source>There is no model &apos;{hub_id}&apos; on this computer or on the Hugging Face hub. Check the spelling, or run `hf auth login` if it is private.</source>
        <translation>这台电脑和 Hugging Face Hub 上都没有模型“{hub_id}”。请检查拼写；如果它是私有的，请运行 `hf auth login`。</translation>
    </message>
    <message>
        <source>There is no reward model yet</source>
        <translation>还没有奖励模型</translation>
    </message>
    <message>
        <source>There is no reward signal</source>
        <translation>没有奖励信号</translation>
    </message>
    <message>
        <source>There is no run &apos;{name}&apos; in {folder}. Give a run&apos;s folder or id, and --runs-dir if it is kept elsewhere. {advice}</source>
        <translation>{folder} 中没有运行“{name}”。请给出运行的文件夹或 ID；若存放在别处，请加上 --runs-dir。{advice}</translation>
    </message>
    <message>
        <source>There is no ssh on this machine. Install the OpenSSH client.</source>
        <translation>本机没有 ssh。请安装 OpenSSH 客户端。</translation>
    </message>
    <message>
        <source>There is no wrapper &apos;{name}&apos;. {advice} For your own, write file.py:Class.</source>
        <translation>没有名为“{name}”的包装器。{advice} 自己的包装器请写作 file.py:Class。</translation>
    </message>
    <message>
        <source>There is no {name} device that PyTorch can use here. {cause}Choose from auto, {choices}.</source>
        <translation>这里没有 PyTorch 能使用的 {name} 设备。{cause}请从 auto、{choices} 中选择。</translation>
    </message>
    <message>
        <source>There is room for the longest prompt, and for a response as long as nearly any of the dataset&apos;s own, or else one of the usual length for this reward.</source>
        <translation>足以容纳最长的提示，以及与数据集中几乎任何回答一样长的回复；若没有回答，则按这种奖励的常见长度。</translation>
    </message>
    <message>
        <source>These are the algorithm&apos;s own defaults.</source>
        <translation>这些是算法自己的默认值。</translation>
    </message>
    <message>
        <source>These are the settings of the preset cartpole-gail. The discriminator has to keep up with the policy.</source>
        <translation>这些是预设 cartpole-gail 的设置。判别器必须跟得上策略。</translation>
    </message>
    <message>
        <source>These choices cannot tell the two apart: the interval holds 50%.</source>
        <translation>这些选择无法区分两者：区间包含 50%。</translation>
    </message>
    <message>
        <source>These counts are estimates, as the tokenizer is not here yet.</source>
        <translation>分词器还不在本机上，所以这些数目是估计值。</translation>
    </message>
    <message>
        <source>These rows show no clear difference between {b} and {a}.</source>
        <translation>这些行未显示 {b} 与 {a} 有明显差异。</translation>
    </message>
    <message>
        <source>These runs are in different folders. Resume those of one folder at a time.</source>
        <translation>这些运行位于不同的文件夹。请一次只恢复同一个文件夹中的运行。</translation>
    </message>
    <message>
        <source>These runs are not comparable: their task&apos;s data or code changed between them.</source>
        <translation>这些运行不可比：任务的数据或代码在它们之间发生了变化。</translation>
    </message>
    <message>
        <source>These runs are not comparable: their tasks differ in {settings}.</source>
        <translation>这些运行不可比：任务的 {settings} 不同。</translation>
    </message>
    <message>
        <source>These runs are not comparable: they have different rewards ({settings}).</source>
        <translation>这些运行不可比：它们的奖励不同（{settings}）。</translation>
    </message>
    <message>
        <source>These runs start from it, and without it they may not open their model or resume:
{names}</source>
        <translation>以下运行以它为起点；没有它，它们可能无法打开模型或恢复：
{names}</translation>
    </message>
    <message>
        <source>These runs train on different machines. Start them apart, or set one host.</source>
        <translation>这些运行在不同的机器上训练。请分别启动，或设置同一个主机。</translation>
    </message>
    <message>
        <source>These suit the scale of the reward.</source>
        <translation>这些设置适合奖励的量级。</translation>
    </message>
    <message>
        <source>These trials are on different tasks, so they are ranked only within each task.</source>
        <translation>这些试验的任务不同，因此只在各自的任务内排名。</translation>
    </message>
    <message>
        <source>They are explained ahead of each prompt, as PPO and GRPO explain them. An SFT stage takes theirs.</source>
        <translation>在每个提示之前说明这些工具，方式与 PPO 和 GRPO 相同。SFT 阶段沿用它们的工具。</translation>
    </message>
    <message>
        <source>They count as no answer. Raise max_new_tokens, or turn on verify_cut_off.</source>
        <translation>它们算作没有作答。请调高 max_new_tokens，或开启 verify_cut_off。</translation>
    </message>
    <message>
        <source>They trained for different lengths, from {least:,} to {most:,} steps.</source>
        <translation>它们的训练长度不同，从 {least:,} 步到 {most:,} 步。</translation>
    </message>
    <message>
        <source>They were scored as they stand. Raise max_new_tokens to let them end.</source>
        <translation>它们按原样评分。调高 max_new_tokens 可让它们写完。</translation>
    </message>
    <message>
        <source>This agent has no critic</source>
        <translation>此智能体没有价值网络</translation>
    </message>
    <message>
        <source>This build of PyTorch is for CUDA {cuda}, which needs NVIDIA&apos;s driver {needed} or later, and this one is {driver}. Update the driver, or close RL Workbench and run: {command}</source>
        <translation>此 PyTorch 是 CUDA {cuda} 版本，需要 {needed} 或更高版本的 NVIDIA 驱动，而当前为 {driver}。请更新驱动，或关闭 RL Workbench 后运行：{command}</translation>
    </message>
    <message>
        <source>This build of PyTorch is for the CPU alone, so it cannot use {card}. Close RL Workbench, and run: {command}</source>
        <translation>此 PyTorch 是仅支持 CPU 的版本，无法使用 {card}。请关闭 RL Workbench，然后运行：{command}</translation>
    </message>
    <message>
        <source>This build of PyTorch, for CUDA {cuda}, has no code for {card}. Close RL Workbench, and run: {command}</source>
        <translation>此 PyTorch 是 CUDA {cuda} 版本，不含适用于 {card} 的代码。请关闭 RL Workbench，然后运行：{command}</translation>
    </message>
    <message>
        <source>This cannot be empty. Give it a value.</source>
        <translation>此项不能为空。请填写一个值。</translation>
    </message>
    <message>
        <source>This cannot be varied. For several seeds, set seeds.</source>
        <translation>此项不能变动。要使用多个种子，请设置 seeds。</translation>
    </message>
    <message>
        <source>This evaluation is unfinished. Evaluate continues from where it stopped.</source>
        <translation>这次评估尚未完成。“评估”会从停止处继续。</translation>
    </message>
    <message>
        <source>This figure needs an algorithm&apos;s runs on two tasks or more. {notes}</source>
        <translation>这张图需要一个算法在两个或更多任务上的运行。{notes}</translation>
    </message>
    <message>
        <source>This holds an access token or a password, which would be saved with the run. Put it in an environment variable, and name that here, as in &quot;{example}&quot;.</source>
        <translation>这里含有访问令牌或密码，它会随运行一起保存。请把它放进环境变量，并在这里写出变量名，如 &quot;{example}&quot;。</translation>
    </message>
    <message>
        <source>This imports the module that it names.</source>
        <translation>这会导入它所指定的模块。</translation>
    </message>
    <message>
        <source>This is its last known state, and commands arrive later. {cause}</source>
        <translation>这是它最后已知的状态，命令会稍后送达。{cause}</translation>
    </message>
    <message>
        <source>This is more than {most:,} values. Take fewer, or search a plain range.</source>
        <translation>取值超过了 {most:,} 个。请减少取值，或在普通范围内搜索。</translation>
    </message>
    <message>
        <source>This is not a file on this machine, so it will be looked for on the hub when training starts.</source>
        <translation>这不是本机上的文件，训练开始时会到 Hub 上查找。</translation>
    </message>
    <message>
        <source>This is not a range. Write 0.9..0.99, 0..1 step 0.25, or 1e-4..1e-2 log x5 for 5 values.</source>
        <translation>这不是范围。请写成 0.9..0.99、0..1 step 0.25，或用 1e-4..1e-2 log x5 表示 5 个值。</translation>
    </message>
    <message>
        <source>This is one seed, and others may differ.</source>
        <translation>这只是一个种子，其他种子可能不同。</translation>
    </message>
    <message>
        <source>This is {count:,} runs, and the limit is {most:,}. Take fewer values or seeds.</source>
        <translation>共 {count:,} 次运行，而上限为 {most:,}。请减少取值或种子。</translation>
    </message>
    <message>
        <source>This machine</source>
        <translation>本机</translation>
    </message>
    <message>
        <source>This machine has no full sandbox.</source>
        <translation>本机没有完整的沙箱。</translation>
    </message>
    <message>
        <source>This metric has no better end of its own. Choose a goal.</source>
        <translation>此指标本身没有好坏方向。请选择优化方向。</translation>
    </message>
    <message>
        <source>This model brings Python code of its own. Allow it only if you trust it.</source>
        <translation>此模型自带 Python 代码。只有信任它时才允许。</translation>
    </message>
    <message>
        <source>This model&apos;s cache does not work in a batch, so sampling takes a slower path.</source>
        <translation>此模型的缓存无法按批次使用，因此采样会改用较慢的方式。</translation>
    </message>
    <message>
        <source>This must be a table: write [sweep.vary], and below it algorithm.gamma = [0.9, 0.99].</source>
        <translation>此项必须是表：请写 [sweep.vary]，并在其下写 algorithm.gamma = [0.9, 0.99]。</translation>
    </message>
    <message>
        <source>This pair is too long to be saved. Start a test with shorter prompts.</source>
        <translation>这一对太长，无法保存。请用更短的提示开始测试。</translation>
    </message>
    <message>
        <source>This run</source>
        <translation>本次运行</translation>
    </message>
    <message>
        <source>This run is already training, or waiting to.</source>
        <translation>此运行已在训练或等待训练。</translation>
    </message>
    <message>
        <source>This run logged no {metric}.</source>
        <translation>此运行没有记录{metric}。</translation>
    </message>
    <message>
        <source>This run was imported, is older than recording, or had too low a Recording limit. Train with a higher one, under Training in Set up.</source>
        <translation>此运行是导入的、早于记录功能，或“记录上限”太低。请在“配置”的“训练”下调高后再训练。</translation>
    </message>
    <message>
        <source>This run was not started here. It names code that would run with your permissions:</source>
        <translation>此运行不是在这里启动的。它指定的代码将以你的权限运行：</translation>
    </message>
    <message>
        <source>This run&apos;s log has no times.</source>
        <translation>此运行的日志没有时间。</translation>
    </message>
    <message>
        <source>This run&apos;s reward makes {requests}. Allow it if you trust it.</source>
        <translation>此运行的奖励会发出：{requests}。信任它时才允许。</translation>
    </message>
    <message>
        <source>This setting takes whole numbers, so its range needs whole ends and steps.</source>
        <translation>此设置只接受整数，所以范围的两端和步长都必须是整数。</translation>
    </message>
    <message>
        <source>This sweep was not started here, and names code. If you trust it, start it from {file}.</source>
        <translation>这个扫描不是在这里启动的，并且指定了代码。如果你信任它，请从 {file} 启动。</translation>
    </message>
    <message>
        <source>This sweep was not started here. It names code that would run with your permissions:</source>
        <translation>这次扫描不是在这里启动的。它指定的代码将以你的权限运行：</translation>
    </message>
    <message>
        <source>This update did not record it.</source>
        <translation>本次更新没有记录此项。</translation>
    </message>
    <message>
        <source>Threshold</source>
        <translation>阈值</translation>
    </message>
    <message>
        <source>Tic-tac-toe with AlphaZero</source>
        <translation>用 AlphaZero 下井字棋</translation>
    </message>
    <message>
        <source>Tick</source>
        <translation>勾选</translation>
    </message>
    <message>
        <source>Tick all</source>
        <translation>全部勾选</translation>
    </message>
    <message>
        <source>Tick another group to get a verdict.</source>
        <translation>再勾选一组即可得到结论。</translation>
    </message>
    <message>
        <source>Tick more values in the menu.</source>
        <translation>在菜单中勾选更多值。</translation>
    </message>
    <message>
        <source>Tick several, and each is trained with its own recommended settings</source>
        <translation>勾选多个，每个都用各自的推荐设置训练</translation>
    </message>
    <message>
        <source>Tick several, or press Space, to make a benchmark.</source>
        <translation>勾选多个或按空格键，即可组成基准测试。</translation>
    </message>
    <message>
        <source>Tick the runs to compare</source>
        <translation>勾选要比较的运行</translation>
    </message>
    <message>
        <source>Tie (T)</source>
        <translation>平局 (T)</translation>
    </message>
    <message>
        <source>Tied groups</source>
        <translation>同分的组</translation>
    </message>
    <message>
        <source>Tied groups after resampling</source>
        <translation>重新采样后同分的组</translation>
    </message>
    <message>
        <source>Ties</source>
        <translation>平局</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>用时</translation>
    </message>
    <message>
        <source>Time for an update</source>
        <translation>一次更新的时间</translation>
    </message>
    <message>
        <source>Time for {steps:,} updates</source>
        <translation>{steps:,} 次更新的时间</translation>
    </message>
    <message>
        <source>Time left</source>
        <translation>剩余时间</translation>
    </message>
    <message>
        <source>Time limit</source>
        <translation>时间上限</translation>
    </message>
    <message>
        <source>Time to {value}</source>
        <translation>达到 {value} 的用时</translation>
    </message>
    <message>
        <source>Timing an update</source>
        <translation>正在测量一次更新的时间</translation>
    </message>
    <message>
        <source>To make it fit: {steps}.</source>
        <translation>要装得下：{steps}。</translation>
    </message>
    <message>
        <source>To run it all the same: workbench sandbox --agree</source>
        <translation>如仍要运行：workbench sandbox --agree</translation>
    </message>
    <message>
        <source>To train on this machine, leave the host empty.</source>
        <translation>要在本机训练，请将主机留空。</translation>
    </message>
    <message>
        <source>Token accuracy</source>
        <translation>词元准确率</translation>
    </message>
    <message>
        <source>Token accuracy, at least</source>
        <translation>词元准确率下限</translation>
    </message>
    <message>
        <source>Token accuracy, at most</source>
        <translation>词元准确率上限</translation>
    </message>
    <message>
        <source>Token lengths</source>
        <translation>词元长度</translation>
    </message>
    <message>
        <source>Token reward</source>
        <translation>词元奖励</translation>
    </message>
    <message>
        <source>Tokenising the dataset</source>
        <translation>正在对数据集分词</translation>
    </message>
    <message>
        <source>Tokenising… {done:.0%}</source>
        <translation>正在分词… {done:.0%}</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>Tokens a second</source>
        <translation>每秒词元数</translation>
    </message>
    <message>
        <source>Tokens given</source>
        <translation>给出的词元</translation>
    </message>
    <message>
        <source>Tokens left out</source>
        <translation>排除的词元</translation>
    </message>
    <message>
        <source>Tokens of the rows trained on, prompts included.</source>
        <translation>所训练各行的词元数，含提示。</translation>
    </message>
    <message>
        <source>Too few rows differ to tell {b} from {a}.</source>
        <translation>有差异的行太少，无法区分 {b} 与 {a}。</translation>
    </message>
    <message>
        <source>Too large</source>
        <translation>太大</translation>
    </message>
    <message>
        <source>Too little holds the model near its reference. This far away, its text usually falls apart.</source>
        <translation>把模型留在参考模型附近的约束太弱。偏离这么远时，它的文本通常已不成样子。</translation>
    </message>
    <message>
        <source>Took {name} off the list. The folders stay where they are.</source>
        <translation>已把 {name} 移出列表。文件夹仍在原处。</translation>
    </message>
    <message>
        <source>Tool calls</source>
        <translation>工具调用数</translation>
    </message>
    <message>
        <source>Tool output length</source>
        <translation>工具输出长度</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Tools to describe</source>
        <translation>要说明的工具</translation>
    </message>
    <message>
        <source>Train DPO</source>
        <translation>训练 DPO</translation>
    </message>
    <message>
        <source>Train a reward model</source>
        <translation>训练奖励模型</translation>
    </message>
    <message>
        <source>Train a reward model first</source>
        <translation>先训练奖励模型</translation>
    </message>
    <message>
        <source>Train again from before the fault with each of these, and draw them beside this run:</source>
        <translation>从问题出现之前开始，用下列每个对策重新训练，并画在这次运行旁边：</translation>
    </message>
    <message>
        <source>Train an agent on the true reward and imitate that, unless demonstrations are named.</source>
        <translation>先用真实奖励训练一个智能体再模仿它，除非已指定示范。</translation>
    </message>
    <message>
        <source>Train an expert first</source>
        <translation>先训练专家</translation>
    </message>
    <message>
        <source>Train for fewer updates, or on more rows.</source>
        <translation>减少更新次数，或使用更多数据。</translation>
    </message>
    <message>
        <source>Train further</source>
        <translation>继续训练</translation>
    </message>
    <message>
        <source>Train further…</source>
        <translation>继续训练…</translation>
    </message>
    <message>
        <source>Train it now, on this machine or its host, even if that is busy</source>
        <translation>立即在本机或它的主机上训练，即使那台机器正忙</translation>
    </message>
    <message>
        <source>Train more seeds, a few at a time, until a sequential test decides or the budget is reached. The risk of a false verdict stays within 5%.</source>
        <translation>每次多训练几个种子，直到序贯检验得出结论或用完预算。得出错误结论的风险保持在 5% 以内。</translation>
    </message>
    <message>
        <source>Train on harder prompts, or stop here.</source>
        <translation>改用更难的提示训练，或就此停止。</translation>
    </message>
    <message>
        <source>Train one in Set up, with the reward-model algorithm. Its report then appears here.</source>
        <translation>请在“配置”中用 reward-model 算法训练一个。之后它的报告会显示在这里。</translation>
    </message>
    <message>
        <source>Train the preset Tic-tac-toe with AlphaZero, which takes seconds. Then play against it here.</source>
        <translation>先训练预设“用 AlphaZero 下井字棋”，只需几秒。然后在这里与它对弈。</translation>
    </message>
    <message>
        <source>Train the same experiment from other seeds</source>
        <translation>用其他种子训练同一个实验</translation>
    </message>
    <message>
        <source>Train this seed further…</source>
        <translation>继续训练此种子…</translation>
    </message>
    <message>
        <source>Trained tokens</source>
        <translation>参与训练的词元</translation>
    </message>
    <message>
        <source>Training</source>
        <translation>训练</translation>
    </message>
    <message>
        <source>Training begins each new episode by itself.</source>
        <translation>训练会自行开始每个新回合。</translation>
    </message>
    <message>
        <source>Training draws nothing. Monitor plays any checkpoint, and saves it as a GIF.</source>
        <translation>训练时不绘制画面。监控页可以回放任何检查点，并保存为 GIF。</translation>
    </message>
    <message>
        <source>Training episodes end with the first life, so their reward is one life&apos;s. Evaluation plays whole games.</source>
        <translation>训练回合在失去第一条命时结束，因此其奖励只是一条命的奖励。评估会玩完整局游戏。</translation>
    </message>
    <message>
        <source>Training failed</source>
        <translation>训练失败</translation>
    </message>
    <message>
        <source>Training finished</source>
        <translation>训练完成</translation>
    </message>
    <message>
        <source>Training here</source>
        <translation>在本机训练</translation>
    </message>
    <message>
        <source>Training is pushing down both the better and the worse responses</source>
        <translation>训练在同时压低较好和较差的回复</translation>
    </message>
    <message>
        <source>Training needs at least {count} pairs with a winner.</source>
        <translation>训练至少需要 {count} 对分出胜负的数据。</translation>
    </message>
    <message>
        <source>Training needs pairs for two prompts or more, so that one can be held out.</source>
        <translation>训练需要至少两条提示的数据对，才能留出其中一条。</translation>
    </message>
    <message>
        <source>Training resumed from step {step:,} with a change of {what}, so rounding may differ from an unbroken run&apos;s.</source>
        <translation>训练从第 {step:,} 步恢复时{what}发生了变化，因此舍入可能与未中断的运行不同。</translation>
    </message>
    <message>
        <source>Training the starter model, which happens only once</source>
        <translation>正在训练入门模型，只需这一次</translation>
    </message>
    <message>
        <source>Training time</source>
        <translation>训练用时</translation>
    </message>
    <message>
        <source>Training time of all its runs</source>
        <translation>其所有运行的训练用时</translation>
    </message>
    <message>
        <source>Training was interrupted</source>
        <translation>训练被中断</translation>
    </message>
    <message>
        <source>Training was stopped</source>
        <translation>训练已停止</translation>
    </message>
    <message>
        <source>Treat as seeds</source>
        <translation>视为多个种子</translation>
    </message>
    <message>
        <source>Trial</source>
        <translation>试验</translation>
    </message>
    <message>
        <source>Trial {number}: {status}</source>
        <translation>试验 {number}：{status}</translation>
    </message>
    <message>
        <source>Trials</source>
        <translation>试验数</translation>
    </message>
    <message>
        <source>Trust it</source>
        <translation>信任它</translation>
    </message>
    <message>
        <source>Trust it…</source>
        <translation>信任它…</translation>
    </message>
    <message>
        <source>Try</source>
        <translation>试一试</translation>
    </message>
    <message>
        <source>Try a reward</source>
        <translation>试用奖励</translation>
    </message>
    <message>
        <source>Try a starter set</source>
        <translation>试用入门数据集</translation>
    </message>
    <message>
        <source>Try it</source>
        <translation>试一试</translation>
    </message>
    <message>
        <source>Try several values</source>
        <translation>尝试多个值</translation>
    </message>
    <message>
        <source>Try the cure</source>
        <translation>尝试对策</translation>
    </message>
    <message>
        <source>Try the untrained model on a few dozen prompts, before hours are spent</source>
        <translation>在花上几个小时之前，先用几十个提示试一试未训练的模型</translation>
    </message>
    <message>
        <source>Trying a curriculum</source>
        <translation>正在尝试课程</translation>
    </message>
    <message>
        <source>Trying a system prompt</source>
        <translation>正在尝试系统提示</translation>
    </message>
    <message>
        <source>Trying larger groups</source>
        <translation>正在尝试更大的组</translation>
    </message>
    <message>
        <source>Trying longer responses</source>
        <translation>正在尝试更长的回复</translation>
    </message>
    <message>
        <source>Two agents play from the same start, and two models answer the same prompts.</source>
        <translation>两个智能体从同一起点行动，两个模型回答相同的提示。</translation>
    </message>
    <message>
        <source>Two critics and a replay buffer swing the pendulum up in a fifth of PPO&apos;s steps.</source>
        <translation>两个价值网络加上回放缓冲区，只用 PPO 五分之一的步数就把摆立起来。</translation>
    </message>
    <message>
        <source>Two critics learn the value of continuous actions from a replay buffer. The actor moves towards what the lower of the two values most, and is also paid for its entropy. That payment, the temperature, is learnt, so that the policy stays as random as its target.</source>
        <translation>两个价值网络从回放缓冲区学习连续动作的价值。策略网络朝两者中较低的估值最高的方向移动，同时因熵而得到奖励。这份奖励的系数（温度）也是学出来的，使策略的随机程度保持在目标附近。</translation>
    </message>
    <message>
        <source>Two groups get a verdict. Algorithms on several tasks get a results table.</source>
        <translation>两个组会得到结论。多个任务上的算法会得到结果表。</translation>
    </message>
    <message>
        <source>Two, who take turns</source>
        <translation>两人，轮流走子</translation>
    </message>
    <message>
        <source>Type a length into the form to give them all the same.</source>
        <translation>在表单中输入长度，可让它们都一样长。</translation>
    </message>
    <message>
        <source>Type a number, such as 475 or 0.9.</source>
        <translation>请输入数字，例如 475 或 0.9。</translation>
    </message>
    <message>
        <source>Type a response, or fill in an example, to see what it scores and why.</source>
        <translation>输入一条回复或填入示例，查看它的得分及原因。</translation>
    </message>
    <message>
        <source>Type or paste what a model might write.</source>
        <translation>输入或粘贴模型可能写出的内容。</translation>
    </message>
    <message>
        <source>Typed</source>
        <translation>手动输入</translation>
    </message>
    <message>
        <source>Typical</source>
        <translation>典型</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Undo (Z)</source>
        <translation>撤销 (Z)</translation>
    </message>
    <message>
        <source>Unfinished</source>
        <translation>未完成</translation>
    </message>
    <message>
        <source>Unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>Unknown task</source>
        <translation>未知任务</translation>
    </message>
    <message>
        <source>Unless length is what you want, train on the {count:,} rows in which it tells nothing.</source>
        <translation>除非你要的就是长度，否则请在长度不起作用的 {count:,} 行上训练。</translation>
    </message>
    <message>
        <source>Unreadable answers</source>
        <translation>读不出的答案</translation>
    </message>
    <message>
        <source>Untick</source>
        <translation>取消勾选</translation>
    </message>
    <message>
        <source>Untick all</source>
        <translation>全部取消勾选</translation>
    </message>
    <message>
        <source>Up to</source>
        <translation>最多</translation>
    </message>
    <message>
        <source>Update macOS. Until then, set training.device to cpu.</source>
        <translation>请更新 macOS。在此之前，请将 training.device 设为 cpu。</translation>
    </message>
    <message>
        <source>Update the GPU&apos;s driver, and undo any overclocking. Until then, set training.device to cpu.</source>
        <translation>请更新 GPU 驱动，并取消超频。在此之前，请将 training.device 设为 cpu。</translation>
    </message>
    <message>
        <source>Update to show</source>
        <translation>要显示的更新</translation>
    </message>
    <message>
        <source>Update {step:,}</source>
        <translation>第 {step:,} 次更新</translation>
    </message>
    <message>
        <source>Updated: {count:,}.</source>
        <translation>已更新：{count:,}。</translation>
    </message>
    <message>
        <source>Updates</source>
        <translation>更新次数</translation>
    </message>
    <message>
        <source>Updates are too large</source>
        <translation>更新幅度过大</translation>
    </message>
    <message>
        <source>Updates between evaluations, each of which also saves a checkpoint. 0 evaluates only at the start and the end.</source>
        <translation>两次评估之间的更新次数，每次评估也会保存检查点。0 表示只在开始和结束时评估。</translation>
    </message>
    <message>
        <source>Updates between measurements of KL, each of which samples answers to the sample prompts.</source>
        <translation>两次测量 KL 之间的更新次数，每次测量都会对样本提示采样回答。</translation>
    </message>
    <message>
        <source>Updates from the learned model after each real step. With 0, this is Q-learning.</source>
        <translation>每个真实步之后用学到的模型做的更新次数。为 0 时就是 Q 学习。</translation>
    </message>
    <message>
        <source>Updates per epoch</source>
        <translation>每轮更新次数</translation>
    </message>
    <message>
        <source>Upper clip range</source>
        <translation>裁剪范围上限</translation>
    </message>
    <message>
        <source>Usable</source>
        <translation>可用</translation>
    </message>
    <message>
        <source>Usable, with a warning</source>
        <translation>可用，但有警告</translation>
    </message>
    <message>
        <source>Use Double DQN.</source>
        <translation>使用 Double DQN。</translation>
    </message>
    <message>
        <source>Use in Set up</source>
        <translation>用于“配置”</translation>
    </message>
    <message>
        <source>Use its chat template</source>
        <translation>使用其对话模板</translation>
    </message>
    <message>
        <source>Use symmetries</source>
        <translation>使用对称性</translation>
    </message>
    <message>
        <source>Use the best</source>
        <translation>使用最佳设置</translation>
    </message>
    <message>
        <source>Use the chat template</source>
        <translation>使用对话模板</translation>
    </message>
    <message>
        <source>Use the settings that are recommended for this task.</source>
        <translation>使用这个任务的推荐设置。</translation>
    </message>
    <message>
        <source>Use them</source>
        <translation>采用</translation>
    </message>
    <message>
        <source>Use these settings</source>
        <translation>使用这些设置</translation>
    </message>
    <message>
        <source>Use this cluster</source>
        <translation>使用此集群</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>价值</translation>
    </message>
    <message>
        <source>Value clip range</source>
        <translation>价值裁剪范围</translation>
    </message>
    <message>
        <source>Value for the first player</source>
        <translation>对先手的价值</translation>
    </message>
    <message>
        <source>Value for you</source>
        <translation>对你的价值</translation>
    </message>
    <message>
        <source>Value head&apos;s learning rate</source>
        <translation>价值头的学习率</translation>
    </message>
    <message>
        <source>Value iteration</source>
        <translation>价值迭代</translation>
    </message>
    <message>
        <source>Value loss</source>
        <translation>价值损失</translation>
    </message>
    <message>
        <source>Value loss weight</source>
        <translation>价值损失权重</translation>
    </message>
    <message>
        <source>Value λ</source>
        <translation>价值 λ</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>价值</translation>
    </message>
    <message>
        <source>Values in {file} that are not numbers were left out: {count:,}.</source>
        <translation>已排除 {file} 中不是数字的值：{count:,} 个。</translation>
    </message>
    <message>
        <source>Values of {label}</source>
        <translation>{label}的取值</translation>
    </message>
    <message>
        <source>Vary</source>
        <translation>改变</translation>
    </message>
    <message>
        <source>Vary {label}</source>
        <translation>变动{label}</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>Verify cut-off responses</source>
        <translation>验证被截断的回复</translation>
    </message>
    <message>
        <source>View</source>
        <translation>视图</translation>
    </message>
    <message>
        <source>Visits</source>
        <translation>访问次数</translation>
    </message>
    <message>
        <source>Waiting for another installation on {host}</source>
        <translation>正在等待 {host} 上的另一个安装完成</translation>
    </message>
    <message>
        <source>Waiting for another run to train the starter model</source>
        <translation>正在等待另一次运行训练入门模型</translation>
    </message>
    <message>
        <source>Waiting for the first point…</source>
        <translation>正在等待第一个数据点…</translation>
    </message>
    <message>
        <source>Waiting for the hub, which has had too many requests</source>
        <translation>请求过多，正在等待 Hub</translation>
    </message>
    <message>
        <source>Waiting in the queue</source>
        <translation>在队列中等待</translation>
    </message>
    <message>
        <source>Warm-up</source>
        <translation>预热</translation>
    </message>
    <message>
        <source>Warm-up steps</source>
        <translation>预热步数</translation>
    </message>
    <message>
        <source>Warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>Watch</source>
        <translation>查看</translation>
    </message>
    <message>
        <source>Watch an agent that has learnt nothing</source>
        <translation>观看什么都没学过的智能体</translation>
    </message>
    <message>
        <source>Watch it</source>
        <translation>查看</translation>
    </message>
    <message>
        <source>Weight</source>
        <translation>权重</translation>
    </message>
    <message>
        <source>Weight decay</source>
        <translation>权重衰减</translation>
    </message>
    <message>
        <source>Weight of bad answers</source>
        <translation>差回答的权重</translation>
    </message>
    <message>
        <source>Weight of good answers</source>
        <translation>好回答的权重</translation>
    </message>
    <message>
        <source>Weights in four bits are trained through LoRA.</source>
        <translation>四比特权重通过 LoRA 训练。</translation>
    </message>
    <message>
        <source>Weights in four bits cannot be trained. Turn on LoRA too.</source>
        <translation>四位权重无法直接训练。请同时打开 LoRA。</translation>
    </message>
    <message>
        <source>What Q-values are divided by before the softmax.</source>
        <translation>softmax 之前 Q 值要除以的数。</translation>
    </message>
    <message>
        <source>What SAC pays its policy for a nat of entropy.</source>
        <translation>SAC 为每奈特熵给策略的奖励。</translation>
    </message>
    <message>
        <source>What a bad answer&apos;s loss is multiplied by. If only one weight is set, the other is 1.</source>
        <translation>差回答的损失所乘的系数。只设置一个权重时，另一个为 1。</translation>
    </message>
    <message>
        <source>What a good answer&apos;s loss is multiplied by. With both weights left out, the labels count equally.</source>
        <translation>好回答的损失所乘的系数。两个权重都不填时，两种标签的分量相同。</translation>
    </message>
    <message>
        <source>What a reward is worth for each step that it lies ahead.</source>
        <translation>奖励每晚一步，还值多少。</translation>
    </message>
    <message>
        <source>What all the models may call.</source>
        <translation>所有模型可以调用的工具。</translation>
    </message>
    <message>
        <source>What are the target network and the replay buffer for?</source>
        <translation>目标网络和回放缓冲区有什么用？</translation>
    </message>
    <message>
        <source>What each token pays for: its log-ratio to the reference (kl), the size of that (abs), or the exact KL over the vocabulary (full).</source>
        <translation>每个词元为什么付出代价：相对参考模型的对数比（kl）、其绝对值（abs），或整个词表上的精确 KL（full）。</translation>
    </message>
    <message>
        <source>What helps when a whole program almost never passes its tests?</source>
        <translation>当完整的程序几乎从不通过测试时，什么办法有用？</translation>
    </message>
    <message>
        <source>What is subtracted from the return: nothing, the batch&apos;s mean, or a learned value of the state.</source>
        <translation>从回报中减去什么：不减、整批的均值，或学到的状态价值。</translation>
    </message>
    <message>
        <source>What is the KL penalty for?</source>
        <translation>KL 惩罚有什么用？</translation>
    </message>
    <message>
        <source>What keeps PPO from ruining its own policy?</source>
        <translation>是什么防止 PPO 毁掉自己的策略？</translation>
    </message>
    <message>
        <source>What keeps an update small: clipping the ratio, an adaptive KL penalty, or nothing at all.</source>
        <translation>用什么限制更新幅度：裁剪概率比、自适应 KL 惩罚，或完全不限制。</translation>
    </message>
    <message>
        <source>What reads the observation before the hidden layers: mlp (nothing), cnn, lstm (PPO only), or file.py:Class for your own torch.nn.Module. Auto gives each image a CNN.</source>
        <translation>在隐藏层之前读取观测的部分：mlp（无）、cnn、lstm（仅限 PPO），或用 file.py:Class 指定你自己的 torch.nn.Module。auto 为每个图像配一个 CNN。</translation>
    </message>
    <message>
        <source>What reads the position before the hidden layers: mlp (nothing), cnn, or file.py:Class for your own torch.nn.Module. Auto gives a CNN to a board of at least 4 by 4.</source>
        <translation>在隐藏层之前读取局面的部分：mlp（无）、cnn，或用 file.py:Class 指定你自己的 torch.nn.Module。自动会给至少 4×4 的棋盘使用 CNN。</translation>
    </message>
    <message>
        <source>What scores a response. A program can check numeric (the final number), math (an expression), choice (one of several options), qa (a short answer), agent (turns and answer) and code (tests). With by-source, each row&apos;s data source picks one of them. With llm-judge, a language model grades it.</source>
        <translation>由什么给回复评分。程序可以检查 numeric（最终数字）、math（表达式）、choice（多个选项之一）、qa（简短答案）、agent（轮次和答案）和 code（测试）。选 by-source 时，由每行的数据来源从中选择。选 llm-judge 时，由语言模型评级。</translation>
    </message>
    <message>
        <source>What should it learn?</source>
        <translation>它要学什么？</translation>
    </message>
    <message>
        <source>What the agent observes → what it chooses from</source>
        <translation>智能体观测到什么 → 它从什么中选择</translation>
    </message>
    <message>
        <source>What the critic learns: every reward to the end of the episode or rollout (monte-carlo), one reward and its own next value (td), or the blend that λ sets (gae).</source>
        <translation>价值网络学习什么：直到回合或采样结束的所有奖励（monte-carlo）、一步奖励加自己的下一个价值（td），或由 λ 决定的混合（gae）。</translation>
    </message>
    <message>
        <source>What the judge grades by. It also sees the prompt, and the row&apos;s gold answer if there is one.</source>
        <translation>评判评级的依据。它还会看到提示，以及该行的标准答案（如果有）。</translation>
    </message>
    <message>
        <source>What the policy may call between &lt;tool_call&gt; tags. It reads their output, but is not trained on it.</source>
        <translation>策略可以在 &lt;tool_call&gt; 标签中调用什么。它会读取工具的输出，但不以此训练。</translation>
    </message>
    <message>
        <source>What the reward function returned. It is shown before its weight.</source>
        <translation>奖励函数的返回值。显示的是加权前的值。</translation>
    </message>
    <message>
        <source>What the run is called in lists and legends.</source>
        <translation>运行在列表和图例中的名称。</translation>
    </message>
    <message>
        <source>What the table starts with. A high value makes untried actions attractive.</source>
        <translation>表格的初始值。较高的值会使没试过的动作更有吸引力。</translation>
    </message>
    <message>
        <source>What the training process holds on its device.</source>
        <translation>训练进程在其设备上占用的内存。</translation>
    </message>
    <message>
        <source>What the value is trained towards: 1 is the game&apos;s result, and 0 the search&apos;s value a move later.</source>
        <translation>价值的训练目标：1 是对局结果，0 是一步之后搜索给出的价值。</translation>
    </message>
    <message>
        <source>What this part is multiplied by in the sum. A negative one is a penalty.</source>
        <translation>求和时此部分所乘的系数。负数即为惩罚。</translation>
    </message>
    <message>
        <source>What to search: a dataset with a column of text, a text file, or a folder of them.</source>
        <translation>搜索的对象：带文本列的数据集、文本文件，或存放它们的文件夹。</translation>
    </message>
    <message>
        <source>What to start from: starter (small, and needs no download), a hub id, a folder or an earlier run.</source>
        <translation>从哪里开始：starter（很小，无需下载）、Hub ID、文件夹或之前的运行。</translation>
    </message>
    <message>
        <source>What trials are ranked by: the interquartile mean, over seeds, of this metric&apos;s last value.</source>
        <translation>试验的排名依据：此指标最后一个值在各种子上的四分位均值。</translation>
    </message>
    <message>
        <source>What was written to it came back changed.</source>
        <translation>写入的数据读回后发生了变化。</translation>
    </message>
    <message>
        <source>What {key} names had changed when training resumed from step {step:,}.</source>
        <translation>训练从第 {step:,} 步恢复时，{key} 所指的内容已经改变。</translation>
    </message>
    <message>
        <source>Whatever you start joins this queue, and trains as soon as there is room for it.</source>
        <translation>你开始的任何任务都会加入此队列，一有空位就开始训练。</translation>
    </message>
    <message>
        <source>Where is my order?</source>
        <translation>我的订单在哪里？</translation>
    </message>
    <message>
        <source>Where jobs train</source>
        <translation>任务在哪里训练</translation>
    </message>
    <message>
        <source>Where the algorithm or the environment varies, each trial starts from the settings that are recommended for it, and keeps those that you chose. Turned off, another algorithm has its defaults.</source>
        <translation>当算法或环境变化时，每个试验都从为它推荐的设置开始，并保留你自己选择的设置。关闭后，其他算法使用各自的默认值。</translation>
    </message>
    <message>
        <source>Where the model is an earlier run, which of its checkpoints to start from: last, best or a step.</source>
        <translation>当模型是之前的运行时，从它的哪个检查点开始：last、best 或某一步。</translation>
    </message>
    <message>
        <source>Where the solution is cut</source>
        <translation>解答的切分位置</translation>
    </message>
    <message>
        <source>Where to train: auto, cpu, cuda, cuda:1 or mps. Auto takes CUDA, then MPS, then the CPU, but leaves small control networks on the CPU, where they run faster.</source>
        <translation>在哪里训练：auto、cpu、cuda、cuda:1 或 mps。auto 依次选择 CUDA、MPS、CPU，但小型控制网络留在 CPU 上，因为那样更快。</translation>
    </message>
    <message>
        <source>Where was Ana born?</source>
        <translation>Ana 出生在哪里？</translation>
    </message>
    <message>
        <source>Whether a model fits is judged from its weights and {memory} of memory. Set up also counts your data.</source>
        <translation>模型是否装得下，是根据它的权重和 {memory} 内存判断的。“配置”还会计入你的数据。</translation>
    </message>
    <message>
        <source>Whether all the models are asked in their chat format, or in bare text.</source>
        <translation>所有模型是用各自的对话格式询问，还是用纯文本。</translation>
    </message>
    <message>
        <source>Whether beta moves so as to hold the KL at a target.</source>
        <translation>beta 是否自动调整，以使 KL 保持在目标值。</translation>
    </message>
    <message>
        <source>Whether the classifier is given the prompt and the response, or the response alone.</source>
        <translation>分类器收到的是提示加回复，还是只有回复。</translation>
    </message>
    <message>
        <source>Which column plays which role, if the guess is wrong.</source>
        <translation>若自动判断有误，指定各列的角色。</translation>
    </message>
    <message>
        <source>Which column plays which role, where the guess is wrong: prompt = &quot;question&quot;.</source>
        <translation>自动判断有误时，指定各列的角色：prompt = &quot;question&quot;。</translation>
    </message>
    <message>
        <source>Which end of the metric is best.</source>
        <translation>指标的哪一端最好。</translation>
    </message>
    <message>
        <source>Which runs count as one group</source>
        <translation>哪些运行算作一组</translation>
    </message>
    <message>
        <source>Whiten advantages</source>
        <translation>优势白化</translation>
    </message>
    <message>
        <source>Whiten scores</source>
        <translation>分数白化</translation>
    </message>
    <message>
        <source>Who knows?</source>
        <translation>谁知道呢？</translation>
    </message>
    <message>
        <source>Whole episodes in each gradient step.</source>
        <translation>每个梯度步骤的完整回合数。</translation>
    </message>
    <message>
        <source>Whole model…</source>
        <translation>完整模型…</translation>
    </message>
    <message>
        <source>Why it is left out</source>
        <translation>被排除的原因</translation>
    </message>
    <message>
        <source>Why subtract anything from the return?</source>
        <translation>为什么要从回报中减去点什么？</translation>
    </message>
    <message>
        <source>Width of figures</source>
        <translation>图的宽度</translation>
    </message>
    <message>
        <source>Will it learn?</source>
        <translation>能学会吗？</translation>
    </message>
    <message>
        <source>Will not fit</source>
        <translation>内存不够</translation>
    </message>
    <message>
        <source>Win rate with its interval</source>
        <translation>胜率及其区间</translation>
    </message>
    <message>
        <source>With LoRA</source>
        <translation>用 LoRA</translation>
    </message>
    <message>
        <source>With QLoRA</source>
        <translation>用 QLoRA</translation>
    </message>
    <message>
        <source>With a discount of 1, a step that costs nothing is no loss, so the greedy policy may walk in circles. Set algorithm.gamma below 1.</source>
        <translation>折扣为 1 时，没有代价的一步不算损失，因此贪心策略可能原地绕圈。请把 algorithm.gamma 设为小于 1。</translation>
    </message>
    <message>
        <source>With none selected, Compare takes the best three.</source>
        <translation>未选择时，“比较”会取最好的三个。</translation>
    </message>
    <message>
        <source>With one optimizer step on each batch, every probability ratio is 1, so the settings of the clip and the ratio change nothing. Raise algorithm.epochs, or lower algorithm.minibatch_size.</source>
        <translation>每批只做一次优化器更新时，每个概率比都是 1，因此裁剪和比率的设置不起作用。请提高 algorithm.epochs，或降低 algorithm.minibatch_size。</translation>
    </message>
    <message>
        <source>With search, against a player that takes a win, avoids a loss on the next move, and is otherwise random.</source>
        <translation>使用搜索，对手能赢就赢，会避免下一步就输，其余时候随机走子。</translation>
    </message>
    <message>
        <source>With search, against random moves.</source>
        <translation>使用搜索，对随机着法。</translation>
    </message>
    <message>
        <source>With search, against the two fixed opponents. A win counts 1, a draw ½ and a loss 0.</source>
        <translation>使用搜索，对两个固定对手。胜计 1，平计 ½，负计 0。</translation>
    </message>
    <message>
        <source>With several, a reward that gives verdicts also gives pass@k.</source>
        <translation>多于一条时，给出对错判定的奖励还会给出 pass@k。</translation>
    </message>
    <message>
        <source>With the passenger aboard, bound for the green stop.</source>
        <translation>乘客已上车，目的地是绿色站点。</translation>
    </message>
    <message>
        <source>With the rules of the ice known, sweeps find the best policy.</source>
        <translation>已知冰面的规则时，逐遍迭代即可找到最佳策略。</translation>
    </message>
    <message>
        <source>With their earlier stages, that is {count:,} runs.</source>
        <translation>加上各自的前置阶段，共 {count:,} 次运行。</translation>
    </message>
    <message>
        <source>With these weights, one label outweighs the other. Leave both out to have them balanced.</source>
        <translation>按这些权重，一种标签的分量超过了另一种。两项都不填即可自动平衡。</translation>
    </message>
    <message>
        <source>With these, it fits in this machine&apos;s memory.</source>
        <translation>使用这些设置，本机的内存就够用。</translation>
    </message>
    <message>
        <source>With tools, how often the policy may write, each time up to the response length. A call in the last turn is not answered.</source>
        <translation>使用工具时策略最多可以写几次，每次不超过回复长度。最后一轮中的调用不会得到应答。</translation>
    </message>
    <message>
        <source>With training.eval_every = 0, nothing is evaluated before the end, so the run could never stop at this score. Set how often to evaluate, or leave this empty.</source>
        <translation>training.eval_every = 0 时，结束前不做任何评估，运行不可能在此分数处停止。请设置评估间隔，或将此项留空。</translation>
    </message>
    <message>
        <source>With which algorithm?</source>
        <translation>用哪个算法？</translation>
    </message>
    <message>
        <source>With {rows:,} rows to train on, this makes {updates:,} updates. A small dataset gets up to three passes. More would teach its rows by heart.</source>
        <translation>有 {rows:,} 行可供训练，共 {updates:,} 次更新。小数据集最多训练三遍，再多就会死记硬背。</translation>
    </message>
    <message>
        <source>Worse than a random policy</source>
        <translation>不如随机策略</translation>
    </message>
    <message>
        <source>Worst</source>
        <translation>最差</translation>
    </message>
    <message>
        <source>Worst response</source>
        <translation>最差的回复</translation>
    </message>
    <message>
        <source>Worst to best seed</source>
        <translation>种子从最差到最好</translation>
    </message>
    <message>
        <source>Write a prompt first.</source>
        <translation>请先写一条提示。</translation>
    </message>
    <message>
        <source>Write and score every response again</source>
        <translation>重新生成每条回复并评分</translation>
    </message>
    <message>
        <source>Write each argument as name = value, with commas between them.</source>
        <translation>每个参数写作 name = value，用逗号分隔。</translation>
    </message>
    <message>
        <source>Write the destination as for ssh: a name from your ssh config, user@machine, or ssh://user@machine:2222. Options belong in the ssh config, and a password cannot be used.</source>
        <translation>请按 ssh 的写法填写目标：ssh 配置中的名称、user@machine 或 ssh://user@machine:2222。选项应写在 ssh 配置里，且不能使用密码。</translation>
    </message>
    <message>
        <source>Write the model for transformers, Ollama or llama.cpp</source>
        <translation>导出供 transformers、Ollama 或 llama.cpp 使用的模型</translation>
    </message>
    <message>
        <source>Write the next message, or press Generate to answer the last one again</source>
        <translation>输入下一条消息，或按“生成”重新回答上一条</translation>
    </message>
    <message>
        <source>Writing answers…</source>
        <translation>正在生成回答…</translation>
    </message>
    <message>
        <source>Writing {name}…</source>
        <translation>正在写入 {name}…</translation>
    </message>
    <message>
        <source>Writing {path} would change {source}, which the evaluation reads. Choose another place.</source>
        <translation>写入 {path} 会改变评估所读取的 {source}。请选择其他位置。</translation>
    </message>
    <message>
        <source>Wrong</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>X axis</source>
        <translation>横轴</translation>
    </message>
    <message>
        <source>Y axis</source>
        <translation>纵轴</translation>
    </message>
    <message>
        <source>You have added no host called &apos;{name}&apos;. {advice}</source>
        <translation>你没有添加过名为“{name}”的主机。{advice}</translation>
    </message>
    <message>
        <source>You have agreed to run it all the same.</source>
        <translation>你已同意仍然运行。</translation>
    </message>
    <message>
        <source>You lead</source>
        <translation>你领先</translation>
    </message>
    <message>
        <source>You play</source>
        <translation>你执</translation>
    </message>
    <message>
        <source>You reached the limit of {steps:,} steps</source>
        <translation>你已达到 {steps:,} 步的上限</translation>
    </message>
    <message>
        <source>You see two answers to each prompt, in random order and without names, and pick the better. That gives a win rate, and pairs to train on. One model can also be set against itself.</source>
        <translation>每条提示你会看到两个回答，顺序随机且不显示名称，请选出更好的一个。由此得到胜率和可用于训练的数据对。也可以让一个模型与自己对比。</translation>
    </message>
    <message>
        <source>You win</source>
        <translation>你赢了</translation>
    </message>
    <message>
        <source>Your games</source>
        <translation>你的对局</translation>
    </message>
    <message>
        <source>Your games appear here. Save them, or train an agent that copies you.</source>
        <translation>你的对局会显示在这里。可以保存它们，或训练一个模仿你的智能体。</translation>
    </message>
    <message>
        <source>Your move</source>
        <translation>轮到你了</translation>
    </message>
    <message>
        <source>Your own</source>
        <translation>你自己的</translation>
    </message>
    <message>
        <source>Your own game is checked when you press Start.</source>
        <translation>你自己的游戏会在按下“开始”时检查。</translation>
    </message>
    <message>
        <source>Your own game needs PettingZoo. Install it with: {command}</source>
        <translation>你自己的游戏需要 PettingZoo。安装命令：{command}</translation>
    </message>
    <message>
        <source>Your own ssh keys and config are used, so ssh must get there without asking for anything.</source>
        <translation>这里使用你自己的 ssh 密钥和配置，因此 ssh 必须无需任何输入即可登录。</translation>
    </message>
    <message>
        <source>Your own values stay: {settings}.</source>
        <translation>你自己的值保持不变：{settings}。</translation>
    </message>
    <message>
        <source>Yours stay wherever they apply: {settings}.</source>
        <translation>你的设置在适用之处保持不变：{settings}。</translation>
    </message>
    <message>
        <source>a finite number</source>
        <translation>有限的数</translation>
    </message>
    <message>
        <source>a list in square brackets</source>
        <translation>方括号括起的列表</translation>
    </message>
    <message>
        <source>a model was trained on its prompt</source>
        <translation>有模型用它的提示训练过</translation>
    </message>
    <message>
        <source>a number has thousands of digits</source>
        <translation>有一个数长达数千位</translation>
    </message>
    <message>
        <source>a number, such as 0.5 or 1e-6</source>
        <translation>数字（如 0.5 或 1e-6）</translation>
    </message>
    <message>
        <source>a return of {score}</source>
        <translation>回报 {score}</translation>
    </message>
    <message>
        <source>a run of it is higher with probability {chance}</source>
        <translation>它的一次运行更高的概率为 {chance}</translation>
    </message>
    <message>
        <source>a sequential test decided at {a} and {b} seeds</source>
        <translation>序贯检验在 {a} 个和 {b} 个种子时得出结论</translation>
    </message>
    <message>
        <source>a sequential test has seen {a} and {b} of at most {most} seeds.</source>
        <translation>序贯检验已看过 {a} 个和 {b} 个种子，最多 {most} 个。</translation>
    </message>
    <message>
        <source>a sequential test reached its budget at {a} and {b} seeds, with {difference} in {metric} ({centre}).</source>
        <translation>序贯检验在 {a} 个和 {b} 个种子时用完预算，{metric}（{centre}）相差 {difference}。</translation>
    </message>
    <message>
        <source>a smaller model</source>
        <translation>更小的模型</translation>
    </message>
    <message>
        <source>a table of names and values, such as size = 4, name = &quot;text&quot;</source>
        <translation>由名称和值组成的表（如 size = 4, name = &quot;text&quot;）</translation>
    </message>
    <message>
        <source>a table of settings</source>
        <translation>设置表</translation>
    </message>
    <message>
        <source>a test holds a number of more than 4,300 digits</source>
        <translation>某个测试含有超过 4,300 位的数</translation>
    </message>
    <message>
        <source>a value too large or too deeply nested to read</source>
        <translation>有一个值太大或嵌套太深，无法读取</translation>
    </message>
    <message>
        <source>a whole number</source>
        <translation>整数</translation>
    </message>
    <message>
        <source>a {shape} array</source>
        <translation>{shape} 的数组</translation>
    </message>
    <message>
        <source>a {size} image with one channel</source>
        <translation>{size} 的单通道图像</translation>
    </message>
    <message>
        <source>a {size} image with {channels} channels</source>
        <translation>{size} 的 {channels} 通道图像</translation>
    </message>
    <message>
        <source>about 20 times a run</source>
        <translation>每次运行约 20 次</translation>
    </message>
    <message>
        <source>about {days:,.0f} days</source>
        <translation>约 {days:,.0f} 天</translation>
    </message>
    <message>
        <source>about {hours:.2g} h</source>
        <translation>约 {hours:.2g} 小时</translation>
    </message>
    <message>
        <source>about {minutes} min</source>
        <translation>约 {minutes} 分钟</translation>
    </message>
    <message>
        <source>about {seconds} s</source>
        <translation>约 {seconds} 秒</translation>
    </message>
    <message>
        <source>about {time} of training</source>
        <translation>约训练 {time}</translation>
    </message>
    <message>
        <source>action units</source>
        <translation>动作单位</translation>
    </message>
    <message>
        <source>advantage</source>
        <translation>优势</translation>
    </message>
    <message>
        <source>against</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>against two fixed opponents, where a win counts 1 and a draw ½</source>
        <translation>对两个固定对手，胜计 1，平计 ½</translation>
    </message>
    <message>
        <source>against {metric}</source>
        <translation>横轴为{metric}</translation>
    </message>
    <message>
        <source>all</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>also held out</source>
        <translation>也在留出集中</translation>
    </message>
    <message>
        <source>also in seed {seeds}</source>
        <translation>种子 {seeds} 中也有</translation>
    </message>
    <message>
        <source>also in seeds {seeds}</source>
        <translation>种子 {seeds} 中也有</translation>
    </message>
    <message>
        <source>an earlier row has the same prompt</source>
        <translation>前面已有一行提示相同</translation>
    </message>
    <message>
        <source>an object</source>
        <translation>一个对象</translation>
    </message>
    <message>
        <source>and {count} more</source>
        <translation>另有 {count} 个</translation>
    </message>
    <message>
        <source>answers</source>
        <translation>个答案</translation>
    </message>
    <message>
        <source>as the metric says</source>
        <translation>按指标自身的方向</translation>
    </message>
    <message>
        <source>as tokens</source>
        <translation>按词元计</translation>
    </message>
    <message>
        <source>auto, cpu, cuda, cuda:1 or mps.</source>
        <translation>auto、cpu、cuda、cuda:1 或 mps。</translation>
    </message>
    <message>
        <source>automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>bad</source>
        <translation>差</translation>
    </message>
    <message>
        <source>bad function name</source>
        <translation>函数名不合法</translation>
    </message>
    <message>
        <source>bars</source>
        <translation>竖线</translation>
    </message>
    <message>
        <source>begins like JSON with inputs and outputs, but is not valid</source>
        <translation>开头像是含 inputs 和 outputs 的 JSON，但不合法</translation>
    </message>
    <message>
        <source>bf16 takes half the memory and is often faster, but may round small changes of weights away.</source>
        <translation>bf16 只占一半内存，通常也更快，但可能把权重的微小变化舍入掉。</translation>
    </message>
    <message>
        <source>bins</source>
        <translation>个区间</translation>
    </message>
    <message>
        <source>brake</source>
        <translation>刹车</translation>
    </message>
    <message>
        <source>bytes unpacked</source>
        <translation>字节（解压后）</translation>
    </message>
    <message>
        <source>cells</source>
        <translation>格</translation>
    </message>
    <message>
        <source>channels</source>
        <translation>个通道</translation>
    </message>
    <message>
        <source>characters</source>
        <translation>个字符</translation>
    </message>
    <message>
        <source>characters in a line</source>
        <translation>个字符（单行）</translation>
    </message>
    <message>
        <source>checkpoints</source>
        <translation>个检查点</translation>
    </message>
    <message>
        <source>chosen answer</source>
        <translation>被选回答</translation>
    </message>
    <message>
        <source>chosen conversation</source>
        <translation>被选对话</translation>
    </message>
    <message>
        <source>chosen − rejected characters</source>
        <translation>被选 − 被拒的字符数</translation>
    </message>
    <message>
        <source>chosen − rejected score</source>
        <translation>被选 − 被拒的分数</translation>
    </message>
    <message>
        <source>clearly fewer of its runs were lost. It has {difference} in {metric} ({centre}), and the probability of improvement is {chance}.</source>
        <translation>它丢失的运行明显更少。它的 {metric}（{centre}）相差 {difference}，改进概率为 {chance}。</translation>
    </message>
    <message>
        <source>cliff</source>
        <translation>悬崖</translation>
    </message>
    <message>
        <source>column &apos;{name}&apos; is missing; it should hold {expected}</source>
        <translation>缺少列“{name}”；它应当包含{expected}</translation>
    </message>
    <message>
        <source>column &apos;{name}&apos; {cause}</source>
        <translation>列“{name}”{cause}</translation>
    </message>
    <message>
        <source>commas</source>
        <translation>逗号</translation>
    </message>
    <message>
        <source>connection</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>copies</source>
        <translation>份</translation>
    </message>
    <message>
        <source>correct</source>
        <translation>正确</translation>
    </message>
    <message>
        <source>count in updates</source>
        <translation>按更新次数计</translation>
    </message>
    <message>
        <source>cut off</source>
        <translation>被截断</translation>
    </message>
    <message>
        <source>damaged events</source>
        <translation>个损坏的事件</translation>
    </message>
    <message>
        <source>damaged lines</source>
        <translation>个损坏的行</translation>
    </message>
    <message>
        <source>demonstration</source>
        <translation>示范</translation>
    </message>
    <message>
        <source>device</source>
        <translation>设备</translation>
    </message>
    <message>
        <source>different metrics</source>
        <translation>个不同的指标</translation>
    </message>
    <message>
        <source>different prompts</source>
        <translation>提示不同</translation>
    </message>
    <message>
        <source>dimensions</source>
        <translation>维</translation>
    </message>
    <message>
        <source>disk</source>
        <translation>磁盘</translation>
    </message>
    <message>
        <source>drop off</source>
        <translation>放下乘客</translation>
    </message>
    <message>
        <source>each its own</source>
        <translation>各自沿用</translation>
    </message>
    <message>
        <source>each line must be a JSON object with an &quot;observation&quot; and an &quot;action&quot;</source>
        <translation>每行必须是含有 &quot;observation&quot; 和 &quot;action&quot; 的 JSON 对象</translation>
    </message>
    <message>
        <source>each run&apos;s own</source>
        <translation>各运行自己的</translation>
    </message>
    <message>
        <source>earlier</source>
        <translation>先前</translation>
    </message>
    <message>
        <source>earlier, seed {seed}</source>
        <translation>先前，种子 {seed}</translation>
    </message>
    <message>
        <source>empty</source>
        <translation>空</translation>
    </message>
    <message>
        <source>episodes</source>
        <translation>回合</translation>
    </message>
    <message>
        <source>evaluation</source>
        <translation>评估</translation>
    </message>
    <message>
        <source>file.py:name or module:name. The model is told its name, parameters and docstring.</source>
        <translation>file.py:name 或 module:name。模型会得知它的名称、参数和文档字符串。</translation>
    </message>
    <message>
        <source>forked at {step:,}</source>
        <translation>在 {step:,} 处分叉</translation>
    </message>
    <message>
        <source>from {low:g} to {high:g}</source>
        <translation>从 {low:g} 到 {high:g}</translation>
    </message>
    <message>
        <source>gain</source>
        <translation>增益</translation>
    </message>
    <message>
        <source>games</source>
        <translation>局</translation>
    </message>
    <message>
        <source>gas</source>
        <translation>油门</translation>
    </message>
    <message>
        <source>goal</source>
        <translation>终点</translation>
    </message>
    <message>
        <source>good</source>
        <translation>好</translation>
    </message>
    <message>
        <source>greedy</source>
        <translation>贪心</translation>
    </message>
    <message>
        <source>half-way, from 40 updates</source>
        <translation>更新达 40 次时，在中途</translation>
    </message>
    <message>
        <source>has several labels, so name the one to reward</source>
        <translation>有多个标签，请指明要奖励哪一个</translation>
    </message>
    <message>
        <source>hold the weights in four bits</source>
        <translation>以四位保存权重</translation>
    </message>
    <message>
        <source>hole</source>
        <translation>冰洞</translation>
    </message>
    <message>
        <source>huge number</source>
        <translation>数字过大</translation>
    </message>
    <message>
        <source>identical pair</source>
        <translation>两个回答相同</translation>
    </message>
    <message>
        <source>imported</source>
        <translation>已导入</translation>
    </message>
    <message>
        <source>in each of {count} seeds</source>
        <translation>{count} 个种子中的每一个</translation>
    </message>
    <message>
        <source>in its training data</source>
        <translation>在其训练数据中</translation>
    </message>
    <message>
        <source>it answered {status}: {text}</source>
        <translation>它返回了 {status}：{text}</translation>
    </message>
    <message>
        <source>it did not answer within request_time_limit, {seconds:g} s</source>
        <translation>它未在 request_time_limit（{seconds:g} 秒）内回答</translation>
    </message>
    <message>
        <source>it does not answer</source>
        <translation>它没有响应</translation>
    </message>
    <message>
        <source>it ended at once</source>
        <translation>它立即退出了</translation>
    </message>
    <message>
        <source>it has more than {most:,} columns. Check its separator and line endings</source>
        <translation>它的列超过了 {most:,} 个。请检查它的分隔符和换行符</translation>
    </message>
    <message>
        <source>it has no prompt</source>
        <translation>它没有提示</translation>
    </message>
    <message>
        <source>it has no sheet &apos;{name}&apos;. {hint}</source>
        <translation>它没有工作表“{name}”。{hint}</translation>
    </message>
    <message>
        <source>it has no solution</source>
        <translation>它没有解答</translation>
    </message>
    <message>
        <source>it holds half of a character, as when text is cut inside an emoji</source>
        <translation>它含有半个字符，像是文本在表情符号中间被截断</translation>
    </message>
    <message>
        <source>it holds rows under both &apos;{first}&apos; and &apos;{second}&apos;. Save each as a file</source>
        <translation>它在“{first}”和“{second}”下都有数据行。请分别保存为文件</translation>
    </message>
    <message>
        <source>it is a total of the rows above it</source>
        <translation>它是上方各行的合计</translation>
    </message>
    <message>
        <source>it is labelled neither good nor bad</source>
        <translation>它既未标为好，也未标为差</translation>
    </message>
    <message>
        <source>it is larger than {megabytes} MB</source>
        <translation>它大于 {megabytes} MB</translation>
    </message>
    <message>
        <source>it is nested more than {levels} levels deep</source>
        <translation>它的嵌套超过了 {levels} 层</translation>
    </message>
    <message>
        <source>it is nested more than {levels} levels deep. Flatten its rows</source>
        <translation>它的嵌套超过了 {levels} 层。请把各行展平</translation>
    </message>
    <message>
        <source>it is not a JSON object of at most {count} levels</source>
        <translation>它不是嵌套不超过 {count} 层的 JSON 对象</translation>
    </message>
    <message>
        <source>it is not an ordinary file</source>
        <translation>它不是普通文件</translation>
    </message>
    <message>
        <source>it is not installed</source>
        <translation>它尚未安装</translation>
    </message>
    <message>
        <source>it is not valid JSON</source>
        <translation>它不是合法的 JSON</translation>
    </message>
    <message>
        <source>it is not valid JSON ({reason} at character {position})</source>
        <translation>它不是合法的 JSON（第 {position} 个字符处：{reason}）</translation>
    </message>
    <message>
        <source>it redirects to {place}</source>
        <translation>它重定向到 {place}</translation>
    </message>
    <message>
        <source>it should be an object with named columns</source>
        <translation>它应当是带有命名列的对象</translation>
    </message>
    <message>
        <source>iterations</source>
        <translation>次迭代</translation>
    </message>
    <message>
        <source>its answer, {gold}, is not {notation}</source>
        <translation>其答案 {gold} 不是{notation}</translation>
    </message>
    <message>
        <source>its answers cannot be told from the rest of the text</source>
        <translation>无法把其中的回答与其余文本区分开</translation>
    </message>
    <message>
        <source>its confidence</source>
        <translation>它的把握</translation>
    </message>
    <message>
        <source>its constructor</source>
        <translation>它的构造函数</translation>
    </message>
    <message>
        <source>its label says that the answer is bad</source>
        <translation>其标签表明这个回答不好</translation>
    </message>
    <message>
        <source>its prompt has {tokens:,} tokens, and a model reads at most {most:,}</source>
        <translation>它的提示有 {tokens:,} 个词元，而有模型最多只能读取 {most:,} 个</translation>
    </message>
    <message>
        <source>its reply holds no grade of its own from {lowest} to {highest}: {reply}</source>
        <translation>它的回复中没有它自己给出的 {lowest} 到 {highest} 之间的评级：{reply}</translation>
    </message>
    <message>
        <source>its reply is larger than {size} MB</source>
        <translation>它的回复大于 {size} MB</translation>
    </message>
    <message>
        <source>its reply is not a chat completion in OpenAI&apos;s form</source>
        <translation>它的回复不是 OpenAI 格式的对话补全</translation>
    </message>
    <message>
        <source>its reply was cut off at the server&apos;s limit of tokens</source>
        <translation>它的回复在服务器的词元上限处被截断</translation>
    </message>
    <message>
        <source>its solution marks no final answer, as in a proof</source>
        <translation>其解答没有标出最终答案，例如证明题</translation>
    </message>
    <message>
        <source>labelled bad</source>
        <translation>被标为差</translation>
    </message>
    <message>
        <source>language GRPO</source>
        <translation>语言模型 GRPO</translation>
    </message>
    <message>
        <source>language PPO</source>
        <translation>语言模型 PPO</translation>
    </message>
    <message>
        <source>leaves out a system message</source>
        <translation>会略去系统消息</translation>
    </message>
    <message>
        <source>leaves out a tool&apos;s output</source>
        <translation>会略去工具的输出</translation>
    </message>
    <message>
        <source>leaves out a user&apos;s message</source>
        <translation>会略去用户消息</translation>
    </message>
    <message>
        <source>leaves out reasoning</source>
        <translation>会略去推理内容</translation>
    </message>
    <message>
        <source>leaves out the list of tools</source>
        <translation>会略去工具列表</translation>
    </message>
    <message>
        <source>leaves out the text of an answer</source>
        <translation>会略去回答的文本</translation>
    </message>
    <message>
        <source>leaves out tool calls</source>
        <translation>会略去工具调用</translation>
    </message>
    <message>
        <source>left engine</source>
        <translation>左引擎</translation>
    </message>
    <message>
        <source>levels of folders</source>
        <translation>层文件夹</translation>
    </message>
    <message>
        <source>lists and objects</source>
        <translation>个列表和对象</translation>
    </message>
    <message>
        <source>llama.cpp would not give this model&apos;s numbers, because of its {what}. Export it as safetensors.</source>
        <translation>由于此模型的 {what}，llama.cpp 算出的结果会与它不同。请导出为 safetensors。</translation>
    </message>
    <message>
        <source>log</source>
        <translation>对数</translation>
    </message>
    <message>
        <source>loss</source>
        <translation>损失</translation>
    </message>
    <message>
        <source>main engine</source>
        <translation>主引擎</translation>
    </message>
    <message>
        <source>making an environment</source>
        <translation>创建虚拟环境</translation>
    </message>
    <message>
        <source>margin</source>
        <translation>差值</translation>
    </message>
    <message>
        <source>masked</source>
        <translation>已屏蔽</translation>
    </message>
    <message>
        <source>masked out of the loss</source>
        <translation>不计入损失</translation>
    </message>
    <message>
        <source>math-verify did not start. Install the project&apos;s requirements again.</source>
        <translation>math-verify 未能启动。请重新安装项目的依赖。</translation>
    </message>
    <message>
        <source>median run: {context}</source>
        <translation>中位运行：{context}</translation>
    </message>
    <message>
        <source>memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>minibatches</source>
        <translation>个小批量</translation>
    </message>
    <message>
        <source>missing column</source>
        <translation>缺少列</translation>
    </message>
    <message>
        <source>moves</source>
        <translation>步</translation>
    </message>
    <message>
        <source>name = value, …</source>
        <translation>name = value, …</translation>
    </message>
    <message>
        <source>nats</source>
        <translation>奈特</translation>
    </message>
    <message>
        <source>needs SFT first</source>
        <translation>需要先做 SFT</translation>
    </message>
    <message>
        <source>neurons</source>
        <translation>个神经元</translation>
    </message>
    <message>
        <source>never</source>
        <translation>从不</translation>
    </message>
    <message>
        <source>no final answer</source>
        <translation>没有最终答案</translation>
    </message>
    <message>
        <source>no header</source>
        <translation>没有表头</translation>
    </message>
    <message>
        <source>no label</source>
        <translation>没有标签</translation>
    </message>
    <message>
        <source>no solution</source>
        <translation>没有解答</translation>
    </message>
    <message>
        <source>no tests</source>
        <translation>没有测试</translation>
    </message>
    <message>
        <source>no torque</source>
        <translation>不施力矩</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>none of it is trained {how}</source>
        <translation>{how}没有任何内容参与训练</translation>
    </message>
    <message>
        <source>not allowed</source>
        <translation>不允许</translation>
    </message>
    <message>
        <source>not reached</source>
        <translation>未达到</translation>
    </message>
    <message>
        <source>nothing to train</source>
        <translation>没有可训练的内容</translation>
    </message>
    <message>
        <source>of at least {low:g}</source>
        <translation>不小于 {low:g}</translation>
    </message>
    <message>
        <source>of at most {high:g}</source>
        <translation>不大于 {high:g}</translation>
    </message>
    <message>
        <source>of the labels</source>
        <translation>占标签的比例</translation>
    </message>
    <message>
        <source>of the rows</source>
        <translation>占行数的比例</translation>
    </message>
    <message>
        <source>of the run</source>
        <translation>占运行的比例</translation>
    </message>
    <message>
        <source>off</source>
        <translation>关</translation>
    </message>
    <message>
        <source>on</source>
        <translation>开</translation>
    </message>
    <message>
        <source>on {host}</source>
        <translation>在 {host} 上</translation>
    </message>
    <message>
        <source>one of {among} values</source>
        <translation>{among} 个值之一</translation>
    </message>
    <message>
        <source>one whose torch is to be used</source>
        <translation>要使用其中 torch 的 Python</translation>
    </message>
    <message>
        <source>pairs</source>
        <translation>对</translation>
    </message>
    <message>
        <source>pairs of texts</source>
        <translation>成对的文本</translation>
    </message>
    <message>
        <source>pass@1</source>
        <translation>pass@1</translation>
    </message>
    <message>
        <source>passages</source>
        <translation>段</translation>
    </message>
    <message>
        <source>passes</source>
        <translation>遍</translation>
    </message>
    <message>
        <source>penalty for not ending</source>
        <translation>未结束的惩罚</translation>
    </message>
    <message>
        <source>pick up</source>
        <translation>接上乘客</translation>
    </message>
    <message>
        <source>places</source>
        <translation>位</translation>
    </message>
    <message>
        <source>points</source>
        <translation>个点</translation>
    </message>
    <message>
        <source>policy gradients (PPO)</source>
        <translation>策略梯度（PPO）</translation>
    </message>
    <message>
        <source>positions</source>
        <translation>个局面</translation>
    </message>
    <message>
        <source>precision</source>
        <translation>精度</translation>
    </message>
    <message>
        <source>preferences (DPO)</source>
        <translation>偏好（DPO）</translation>
    </message>
    <message>
        <source>processes</source>
        <translation>个进程</translation>
    </message>
    <message>
        <source>prompt</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>prompts</source>
        <translation>个提示</translation>
    </message>
    <message>
        <source>push left</source>
        <translation>向左推</translation>
    </message>
    <message>
        <source>push right</source>
        <translation>向右推</translation>
    </message>
    <message>
        <source>reached the token limit</source>
        <translation>达到词元上限</translation>
    </message>
    <message>
        <source>recovered by step {step:,}</source>
        <translation>到第 {step:,} 步已恢复</translation>
    </message>
    <message>
        <source>refused by the chat template</source>
        <translation>被对话模板拒绝</translation>
    </message>
    <message>
        <source>rejected answer</source>
        <translation>被拒回答</translation>
    </message>
    <message>
        <source>rejected conversation</source>
        <translation>被拒对话</translation>
    </message>
    <message>
        <source>requests</source>
        <translation>个请求</translation>
    </message>
    <message>
        <source>reset must return (observation, info)</source>
        <translation>reset 必须返回 (observation, info)</translation>
    </message>
    <message>
        <source>responses</source>
        <translation>条回复</translation>
    </message>
    <message>
        <source>return</source>
        <translation>回报</translation>
    </message>
    <message>
        <source>reward</source>
        <translation>奖励</translation>
    </message>
    <message>
        <source>reward models</source>
        <translation>奖励模型</translation>
    </message>
    <message>
        <source>reward per nat</source>
        <translation>奖励/奈特</translation>
    </message>
    <message>
        <source>right engine</source>
        <translation>右引擎</translation>
    </message>
    <message>
        <source>rounds</source>
        <translation>轮</translation>
    </message>
    <message>
        <source>row {row:,}</source>
        <translation>第 {row:,} 行</translation>
    </message>
    <message>
        <source>row {row}: {cause}</source>
        <translation>第 {row} 行：{cause}</translation>
    </message>
    <message>
        <source>rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>samples</source>
        <translation>个样本</translation>
    </message>
    <message>
        <source>sandbox</source>
        <translation>沙箱</translation>
    </message>
    <message>
        <source>score</source>
        <translation>得分</translation>
    </message>
    <message>
        <source>seccomp: libseccomp is not installed, or the kernel has no filters</source>
        <translation>seccomp：未安装 libseccomp，或内核不支持过滤器</translation>
    </message>
    <message>
        <source>seconds</source>
        <translation>秒</translation>
    </message>
    <message>
        <source>seed {seed}</source>
        <translation>种子 {seed}</translation>
    </message>
    <message>
        <source>seeds each</source>
        <translation>个种子（每组）</translation>
    </message>
    <message>
        <source>seeds each, {time}</source>
        <translation>个种子（每组），{time}</translation>
    </message>
    <message>
        <source>seeds {seeds}</source>
        <translation>种子 {seeds}</translation>
    </message>
    <message>
        <source>self-play (AlphaZero)</source>
        <translation>自我对弈（AlphaZero）</translation>
    </message>
    <message>
        <source>semicolons</source>
        <translation>分号</translation>
    </message>
    <message>
        <source>set the sampling batch size to {value}</source>
        <translation>将采样批量大小设为 {value}</translation>
    </message>
    <message>
        <source>share right</source>
        <translation>正确比例</translation>
    </message>
    <message>
        <source>should be of the same form as the chosen answer: text or messages</source>
        <translation>应当与被选回答形式相同：文本或消息</translation>
    </message>
    <message>
        <source>should hold a list of at most 26 texts</source>
        <translation>应为最多 26 条文本的列表</translation>
    </message>
    <message>
        <source>should hold a list of messages, but holds text</source>
        <translation>应当是消息列表，实际是文本</translation>
    </message>
    <message>
        <source>should hold a list of tools, each with a name</source>
        <translation>应为工具列表，且每个工具都有名称</translation>
    </message>
    <message>
        <source>should hold assertions, or objects with an input and an output</source>
        <translation>应当是断言，或带 input 和 output 的对象</translation>
    </message>
    <message>
        <source>should hold assertions, or the lists inputs and outputs</source>
        <translation>应当是断言，或 inputs 和 outputs 两个列表</translation>
    </message>
    <message>
        <source>should say good or bad, such as true or 0, but holds &apos;{label}&apos;</source>
        <translation>应表示好或差（如 true 或 0），但其中是“{label}”</translation>
    </message>
    <message>
        <source>side engines</source>
        <translation>侧引擎</translation>
    </message>
    <message>
        <source>simulations</source>
        <translation>次模拟</translation>
    </message>
    <message>
        <source>start</source>
        <translation>起点</translation>
    </message>
    <message>
        <source>started {when}</source>
        <translation>开始于 {when}</translation>
    </message>
    <message>
        <source>starter set</source>
        <translation>入门数据集</translation>
    </message>
    <message>
        <source>step {step:,.0f}</source>
        <translation>第 {step:,.0f} 步</translation>
    </message>
    <message>
        <source>step {step:,}</source>
        <translation>第 {step:,} 步</translation>
    </message>
    <message>
        <source>steps</source>
        <translation>步</translation>
    </message>
    <message>
        <source>stones</source>
        <translation>子</translation>
    </message>
    <message>
        <source>stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>tabs</source>
        <translation>制表符</translation>
    </message>
    <message>
        <source>text in quotes</source>
        <translation>加引号的文本</translation>
    </message>
    <message>
        <source>text or a list of messages</source>
        <translation>文本或消息列表</translation>
    </message>
    <message>
        <source>text or a list of texts</source>
        <translation>文本或文本列表</translation>
    </message>
    <message>
        <source>the arguments</source>
        <translation>这些参数</translation>
    </message>
    <message>
        <source>the chosen and rejected answers are identical</source>
        <translation>被选回答与被拒回答相同</translation>
    </message>
    <message>
        <source>the chosen and rejected answers are identical but for spaces</source>
        <translation>被选回答与被拒回答只有空格不同</translation>
    </message>
    <message>
        <source>the clip range</source>
        <translation>裁剪范围</translation>
    </message>
    <message>
        <source>the experiment&apos;s own</source>
        <translation>本实验自己的</translation>
    </message>
    <message>
        <source>the final score</source>
        <translation>最终得分</translation>
    </message>
    <message>
        <source>the learning rate</source>
        <translation>同学习率</translation>
    </message>
    <message>
        <source>the margin of chosen over rejected</source>
        <translation>被选中回答相对被拒绝回答的差距</translation>
    </message>
    <message>
        <source>the metric log does not reach it</source>
        <translation>指标日志没有记录到那里</translation>
    </message>
    <message>
        <source>the model&apos;s chat template does not write its tool calls</source>
        <translation>模型的对话模板不会写出其中的工具调用</translation>
    </message>
    <message>
        <source>the program is too long</source>
        <translation>程序太长</translation>
    </message>
    <message>
        <source>the responses, in the sandbox</source>
        <translation>沙箱中的回复</translation>
    </message>
    <message>
        <source>the sandbox&apos;s server ended</source>
        <translation>沙箱的服务进程已退出</translation>
    </message>
    <message>
        <source>the sheets {sheets} each hold a table. Name one, as in {example}</source>
        <translation>工作表 {sheets} 各含一张表。请指定一个，写法如 {example}</translation>
    </message>
    <message>
        <source>the thinking never ends</source>
        <translation>思考没有结束</translation>
    </message>
    <message>
        <source>the two conversations differ before the last turn</source>
        <translation>两段对话在最后一轮之前就不同</translation>
    </message>
    <message>
        <source>the whole batch</source>
        <translation>整批</translation>
    </message>
    <message>
        <source>there are no tests</source>
        <translation>没有测试</translation>
    </message>
    <message>
        <source>there is no program</source>
        <translation>没有程序</translation>
    </message>
    <message>
        <source>to suit the reward</source>
        <translation>根据奖励决定</translation>
    </message>
    <message>
        <source>tokens</source>
        <translation>词元</translation>
    </message>
    <message>
        <source>tool calls that the template lacks</source>
        <translation>模板不支持的工具调用</translation>
    </message>
    <message>
        <source>tool output</source>
        <translation>工具输出</translation>
    </message>
    <message>
        <source>total row</source>
        <translation>合计行</translation>
    </message>
    <message>
        <source>trained on first use</source>
        <translation>首次使用时训练</translation>
    </message>
    <message>
        <source>true or false</source>
        <translation>true 或 false</translation>
    </message>
    <message>
        <source>turn on LoRA</source>
        <translation>开启 LoRA</translation>
    </message>
    <message>
        <source>turn on gradient checkpointing</source>
        <translation>开启梯度检查点</translation>
    </message>
    <message>
        <source>unpaired tests</source>
        <translation>测试不成对</translation>
    </message>
    <message>
        <source>unset</source>
        <translation>未设置</translation>
    </message>
    <message>
        <source>up to {limit:,} steps</source>
        <translation>最多 {limit:,} 步</translation>
    </message>
    <message>
        <source>updates</source>
        <translation>次更新</translation>
    </message>
    <message>
        <source>value {value}</source>
        <translation>价值 {value}</translation>
    </message>
    <message>
        <source>weight 0</source>
        <translation>权重为 0</translation>
    </message>
    <message>
        <source>with the KL penalty</source>
        <translation>含 KL 惩罚</translation>
    </message>
    <message>
        <source>writes &lt;think&gt; twice, because it takes reasoning only from reasoning_content</source>
        <translation>会写出两次 &lt;think&gt;，因为它只从 reasoning_content 获取推理内容</translation>
    </message>
    <message>
        <source>wrong</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>wrong type</source>
        <translation>类型错误</translation>
    </message>
    <message>
        <source>{action_bins} levels for each of {size} continuous actions are more than {actions:,} combinations. Lower algorithm.action_bins, or choose PPO.</source>
        <translation>{size} 个连续动作各分 {action_bins} 档，组合数超过了 {actions:,}。请降低 algorithm.action_bins，或选择 PPO。</translation>
    </message>
    <message>
        <source>{advice} That needs about {memory}.</source>
        <translation>{advice} 这样约需 {memory}。</translation>
    </message>
    <message>
        <source>{algorithm_title} on {task}</source>
        <translation>{algorithm_title}，任务 {task}</translation>
    </message>
    <message>
        <source>{algorithm} cannot train on {task}.</source>
        <translation>{algorithm} 无法在 {task} 上训练。</translation>
    </message>
    <message>
        <source>{algorithm} on {count:,} blind choices</source>
        <translation>{algorithm}，基于 {count:,} 次盲选</translation>
    </message>
    <message>
        <source>{a}  against  {b} · {count:,} judged · {created}</source>
        <translation>{a}  对比  {b} · 已评判 {count:,} · {created}</translation>
    </message>
    <message>
        <source>{better} of {count} seeds beat a random policy</source>
        <translation>{count} 个种子中有 {better} 个胜过随机策略</translation>
    </message>
    <message>
        <source>{card} is too old for PyTorch. For a GPU, train on another machine.</source>
        <translation>{card} 太旧，PyTorch 不支持。如需 GPU，请在另一台机器上训练。</translation>
    </message>
    <message>
        <source>{cause} Nothing was learnt from that batch. Step {step:,} is saved, so you can resume the run.</source>
        <translation>{cause} 没有从该批次学习任何内容。第 {step:,} 步已保存，你可以恢复该运行。</translation>
    </message>
    <message>
        <source>{cause}. Close RL Workbench, and run: {command}</source>
        <translation>{cause}。请关闭 RL Workbench，然后运行：{command}</translation>
    </message>
    <message>
        <source>{cause}. Close other programs that use the device&apos;s memory.</source>
        <translation>{cause}。请关闭其他占用该设备内存的程序。</translation>
    </message>
    <message>
        <source>{count:,} actions</source>
        <translation>{count:,} 个动作</translation>
    </message>
    <message>
        <source>{count:,} algorithms</source>
        <translation>{count:,} 个算法</translation>
    </message>
    <message>
        <source>{count:,} answers, which moved as labelled by {low} to {high}, with a mean of {mean}.</source>
        <translation>{count:,} 个回答，朝标签方向的变化从 {low} 到 {high}，平均为 {mean}。</translation>
    </message>
    <message>
        <source>{count:,} choices, among {among} values</source>
        <translation>{count:,} 项选择，分别有 {among} 个值</translation>
    </message>
    <message>
        <source>{count:,} continuous actions</source>
        <translation>{count:,} 个连续动作</translation>
    </message>
    <message>
        <source>{count:,} fault</source>
        <translation>{count:,} 个问题</translation>
    </message>
    <message>
        <source>{count:,} faults</source>
        <translation>{count:,} 个问题</translation>
    </message>
    <message>
        <source>{count:,} judged and saved</source>
        <translation>已评判并保存 {count:,} 对</translation>
    </message>
    <message>
        <source>{count:,} note</source>
        <translation>{count:,} 条提醒</translation>
    </message>
    <message>
        <source>{count:,} notes</source>
        <translation>{count:,} 条提醒</translation>
    </message>
    <message>
        <source>{count:,} numbers</source>
        <translation>{count:,} 个数</translation>
    </message>
    <message>
        <source>{count:,} of the {checked:,} gold answers that were checked are wrong against themselves under the reward {kind}. {rows}</source>
        <translation>在已检查的 {checked:,} 个标准答案中，有 {count:,} 个在奖励 {kind} 下与自身比较也被判错。{rows}</translation>
    </message>
    <message>
        <source>{count:,} of the {checked:,} reference programs that were run do not pass their own tests. {rows}</source>
        <translation>在已运行的 {checked:,} 个参考程序中，有 {count:,} 个未通过自己的测试。{rows}</translation>
    </message>
    <message>
        <source>{count:,} of the {total:,} responses come from the saved evaluation of the same models, rows, reward and settings.</source>
        <translation>{total:,} 条回复中有 {count:,} 条来自已保存的评估，其模型、行、奖励和设置均相同。</translation>
    </message>
    <message>
        <source>{count:,} pairs have no prompt. If a column holds it, say which.</source>
        <translation>有 {count:,} 对没有提示。如果它在某一列中，请指明是哪一列。</translation>
    </message>
    <message>
        <source>{count:,} pairs, with margins from {low} to {high} and a mean of {mean}.</source>
        <translation>{count:,} 对，差值从 {low} 到 {high}，均值 {mean}。</translation>
    </message>
    <message>
        <source>{count:,} prompt</source>
        <translation>{count:,} 条提示</translation>
    </message>
    <message>
        <source>{count:,} prompts</source>
        <translation>{count:,} 条提示</translation>
    </message>
    <message>
        <source>{count:,} response</source>
        <translation>{count:,} 条回复</translation>
    </message>
    <message>
        <source>{count:,} responses</source>
        <translation>{count:,} 条回复</translation>
    </message>
    <message>
        <source>{count:,} responses, with rewards from {low} to {high} and a mean of {mean}.</source>
        <translation>{count:,} 条回复，奖励从 {low} 到 {high}，均值 {mean}。</translation>
    </message>
    <message>
        <source>{count:,} row</source>
        <translation>{count:,} 行</translation>
    </message>
    <message>
        <source>{count:,} rows</source>
        <translation>{count:,} 行</translation>
    </message>
    <message>
        <source>{count:,} rows to train on, {held_out:,} held out</source>
        <translation>{count:,} 行用于训练，{held_out:,} 行留出</translation>
    </message>
    <message>
        <source>{count:,} rows, with losses from {low} to {high} for each token.</source>
        <translation>{count:,} 行，每词元损失从 {low} 到 {high}。</translation>
    </message>
    <message>
        <source>{count:,} run</source>
        <translation>{count:,} 次运行</translation>
    </message>
    <message>
        <source>{count:,} runs</source>
        <translation>{count:,} 次运行</translation>
    </message>
    <message>
        <source>{count:,} seed</source>
        <translation>{count:,} 个种子</translation>
    </message>
    <message>
        <source>{count:,} seeds</source>
        <translation>{count:,} 个种子</translation>
    </message>
    <message>
        <source>{count:,} switches</source>
        <translation>{count:,} 个开关</translation>
    </message>
    <message>
        <source>{count:,} tasks</source>
        <translation>{count:,} 个任务</translation>
    </message>
    <message>
        <source>{count:,} token</source>
        <translation>{count:,} 个词元</translation>
    </message>
    <message>
        <source>{count:,} tokens</source>
        <translation>{count:,} 个词元</translation>
    </message>
    <message>
        <source>{count:,} tokens were cut from the middle of the prompt</source>
        <translation>已从提示中间截去 {count:,} 个词元</translation>
    </message>
    <message>
        <source>{count:,} trials</source>
        <translation>{count:,} 次试验</translation>
    </message>
    <message>
        <source>{count:,} update</source>
        <translation>{count:,} 次更新</translation>
    </message>
    <message>
        <source>{count:,} updates</source>
        <translation>{count:,} 次更新</translation>
    </message>
    <message>
        <source>{count:,} values</source>
        <translation>{count:,} 个值</translation>
    </message>
    <message>
        <source>{count:,} values: {values}</source>
        <translation>{count:,} 个值：{values}</translation>
    </message>
    <message>
        <source>{count:,} variant</source>
        <translation>{count:,} 个变体</translation>
    </message>
    <message>
        <source>{count:,} variants</source>
        <translation>{count:,} 个变体</translation>
    </message>
    <message>
        <source>{counts}, {count:,} left out ({causes})</source>
        <translation>{counts}，排除 {count:,} 行（{causes}）</translation>
    </message>
    <message>
        <source>{count} GPUs</source>
        <translation>{count} 个 GPU</translation>
    </message>
    <message>
        <source>{count} cores</source>
        <translation>{count} 个核心</translation>
    </message>
    <message>
        <source>{count} did not open. {unreadable}</source>
        <translation>{count}无法打开。{unreadable}</translation>
    </message>
    <message>
        <source>{count} more</source>
        <translation>另外 {count} 个</translation>
    </message>
    <message>
        <source>{count} of {total} runs ended early, and count with their last value.</source>
        <translation>{total} 次运行中有 {count} 次提前结束，按其最后一个值计。</translation>
    </message>
    <message>
        <source>{count} of {total} runs finished on reaching training.stop_at, and count with their last value from then on. Their final scores say little: compare the steps that they needed.</source>
        <translation>{total} 个运行中有 {count} 个因达到 training.stop_at 而完成，此后按其最后的值计。它们的最终分数说明不了什么：请比较所需的步数。</translation>
    </message>
    <message>
        <source>{count} of {total} runs have not finished, so this will change.</source>
        <translation>{total} 次运行中有 {count} 次尚未完成，结果还会变化。</translation>
    </message>
    <message>
        <source>{dataset} · rows: {rows:,} · reward: {reward} · {sampling} · up to {tokens:,} tokens</source>
        <translation>{dataset} · 行数：{rows:,} · 奖励：{reward} · {sampling} · 最多 {tokens:,} 个词元</translation>
    </message>
    <message>
        <source>{deviation}, from {low} to {high}</source>
        <translation>{deviation}，从 {low} 到 {high}</translation>
    </message>
    <message>
        <source>{device} cannot add.</source>
        <translation>{device} 算错了加法。</translation>
    </message>
    <message>
        <source>{device} has no bf16. Choose auto, fp16 or fp32.</source>
        <translation>{device} 不支持 bf16。请选择 auto、fp16 或 fp32。</translation>
    </message>
    <message>
        <source>{device} on {host}</source>
        <translation>{host} 上的 {device}</translation>
    </message>
    <message>
        <source>{difference} in {metric} ({centre}; {basis}), and {odds}.</source>
        <translation>{metric} 相差 {difference}（{centre}；{basis}），且{odds}。</translation>
    </message>
    <message>
        <source>{done:,} of {count:,}</source>
        <translation>{done:,} / {count:,}</translation>
    </message>
    <message>
        <source>{ended:,} of {planned:,} trials</source>
        <translation>{ended:,} / {planned:,} 次试验</translation>
    </message>
    <message>
        <source>{failed} of {count} checks failed. Each says what to do.</source>
        <translation>{count} 项检查中有 {failed} 项失败。每一项都给出了解决办法。</translation>
    </message>
    <message>
        <source>{failed} of {count} seeds failed.</source>
        <translation>{count} 个种子中有 {failed} 个失败。</translation>
    </message>
    <message>
        <source>{file} cannot be deleted: {cause}.</source>
        <translation>无法删除 {file}：{cause}。</translation>
    </message>
    <message>
        <source>{file} has no column of steps. If it is a log, import that file by itself.</source>
        <translation>{file} 没有步数列。如果它是日志，请单独导入该文件。</translation>
    </message>
    <message>
        <source>{file} has no column of whole steps, so its rows are numbered from 1.</source>
        <translation>{file} 没有整数步数列，因此各行从 1 开始编号。</translation>
    </message>
    <message>
        <source>{file} has no episodes under r, l and t.</source>
        <translation>{file} 在 r、l 和 t 下没有回合。</translation>
    </message>
    <message>
        <source>{file} has no log_history. Choose the trainer_state.json that transformers wrote.</source>
        <translation>{file} 没有 log_history。请选择 transformers 写出的 trainer_state.json。</translation>
    </message>
    <message>
        <source>{file} has no split column in which to look for &apos;{part}&apos;.</source>
        <translation>{file} 没有可用来查找“{part}”的划分列。</translation>
    </message>
    <message>
        <source>{file} has no timesteps. Choose the evaluations.npz that Stable-Baselines3 wrote.</source>
        <translation>{file} 没有 timesteps。请选择 Stable-Baselines3 写出的 evaluations.npz。</translation>
    </message>
    <message>
        <source>{file} holds no points yet.</source>
        <translation>{file} 中还没有数据点。</translation>
    </message>
    <message>
        <source>{file} holds no scalars, so there is nothing to draw.</source>
        <translation>{file} 中没有标量，无可绘制。</translation>
    </message>
    <message>
        <source>{file} is an archive or a workbook. Unpack it, or save it as CSV.</source>
        <translation>{file} 是压缩包或工作簿。请解压，或另存为 CSV。</translation>
    </message>
    <message>
        <source>{file} is cut off or still being written. What it has so far was read.</source>
        <translation>{file} 不完整，或仍在写入。目前已有的内容已读取。</translation>
    </message>
    <message>
        <source>{file} is damaged</source>
        <translation>{file} 已损坏</translation>
    </message>
    <message>
        <source>{file} is damaged ({error}). What comes before was read.</source>
        <translation>{file} 已损坏（{error}）。此前的内容已读取。</translation>
    </message>
    <message>
        <source>{file} is damaged from byte {position:,} on. What comes before was read.</source>
        <translation>{file} 从第 {position:,} 字节起已损坏。此前的内容已读取。</translation>
    </message>
    <message>
        <source>{file} is damaged. Delete it, and add your hosts again.</source>
        <translation>{file} 已损坏。请删除它，然后重新添加主机。</translation>
    </message>
    <message>
        <source>{file} is damaged. Restore it from a copy, or delete the run.</source>
        <translation>{file} 已损坏。请从副本恢复，或删除该运行。</translation>
    </message>
    <message>
        <source>{file} is damaged. Restore it from a copy.</source>
        <translation>{file} 已损坏。请从副本恢复。</translation>
    </message>
    <message>
        <source>{file} is missing, damaged or from a newer RL Workbench. Its runs are still in Compare.</source>
        <translation>{file} 缺失、已损坏或来自更新版本的 RL Workbench。它的运行仍在“比较”中。</translation>
    </message>
    <message>
        <source>{file} is nested more than 200 levels deep, so it is no trainer&apos;s state.</source>
        <translation>{file} 的嵌套超过 200 层，不可能是训练器状态。</translation>
    </message>
    <message>
        <source>{file} is not an ordinary file. Restore it from a copy.</source>
        <translation>{file} 不是普通文件。请从副本恢复。</translation>
    </message>
    <message>
        <source>{file} is not used, because it lacks the training rows&apos; columns.</source>
        <translation>未使用 {file}，因为它缺少训练行所具有的列。</translation>
    </message>
    <message>
        <source>{file} is not valid JSON ({error}). Copy it again.</source>
        <translation>{file} 不是合法的 JSON（{error}）。请重新复制。</translation>
    </message>
    <message>
        <source>{file} was written by a newer RL Workbench. Upgrade to open it.</source>
        <translation>{file} 由更新版本的 RL Workbench 写出。请升级后再打开。</translation>
    </message>
    <message>
        <source>{file}, row {number}: {error}.</source>
        <translation>{file}，第 {number} 行：{error}。</translation>
    </message>
    <message>
        <source>{file}, row {number}: {kind} data needs a column for {missing}, but the columns are {present}. Say which column holds &apos;{role}&apos;, or rename it.</source>
        <translation>{file} 第 {number} 行：{kind} 数据需要 {missing} 列，而现有的列是 {present}。请指明“{role}”在哪一列，或给该列改名。</translation>
    </message>
    <message>
        <source>{file}: column &apos;{name}&apos; holds ratings ({scale}), and feedback is either good or bad. Add a column &apos;label&apos; that says which, as true or false.</source>
        <translation>{file}：列“{name}”中是评分（{scale}），而反馈只分好和差。请添加一列“label”，用 true 或 false 注明。</translation>
    </message>
    <message>
        <source>{finding}, in {count} of {total} seeds.</source>
        <translation>{finding}（{total} 个种子中的 {count} 个）。</translation>
    </message>
    <message>
        <source>{folder} already holds something. Export into a new or empty folder.</source>
        <translation>{folder} 中已有内容。请导出到新的或空的文件夹。</translation>
    </message>
    <message>
        <source>{folder} cannot be read. Check its permissions.</source>
        <translation>无法读取 {folder}。请检查它的权限。</translation>
    </message>
    <message>
        <source>{folder} has no weights in safetensors format, and other formats can run code as they load. Save the model again with save_pretrained.</source>
        <translation>{folder} 没有 safetensors 格式的权重，而其他格式在加载时可能运行代码。请用 save_pretrained 重新保存模型。</translation>
    </message>
    <message>
        <source>{folder} holds no config.json, so it is not a model. Choose the folder that has one.</source>
        <translation>{folder} 中没有 config.json，所以不是模型。请选择含有该文件的文件夹。</translation>
    </message>
    <message>
        <source>{folder} needs the model that it was trained from. {cause}</source>
        <translation>{folder} 需要它训练时所基于的模型。{cause}</translation>
    </message>
    <message>
        <source>{folder} was written by a newer RL Workbench. Upgrade to open it.</source>
        <translation>{folder} 由更新版本的 RL Workbench 写出。请升级后再打开。</translation>
    </message>
    <message>
        <source>{held} on the cluster</source>
        <translation>集群上的 {held}</translation>
    </message>
    <message>
        <source>{hours} h</source>
        <translation>{hours} 小时</translation>
    </message>
    <message>
        <source>{hours} h {minutes} min</source>
        <translation>{hours} 小时 {minutes} 分</translation>
    </message>
    <message>
        <source>{id} is a sweep. Name it alone, without runs or other sweeps.</source>
        <translation>{id} 是一次扫描。请单独指定它，不要加上运行或其他扫描。</translation>
    </message>
    <message>
        <source>{kind} data has no role &apos;{role}&apos;. {hint}</source>
        <translation>{kind} 数据没有“{role}”这个角色。{hint}</translation>
    </message>
    <message>
        <source>{lost:,} left out</source>
        <translation>已排除 {lost:,}</translation>
    </message>
    <message>
        <source>{low} to {high}</source>
        <translation>{low} 至 {high}</translation>
    </message>
    <message>
        <source>{method} on {task}</source>
        <translation>{task} 上的 {method}</translation>
    </message>
    <message>
        <source>{metric} ({centre})</source>
        <translation>{metric}（{centre}）</translation>
    </message>
    <message>
        <source>{metric} at the end of training, from one run each.</source>
        <translation>训练结束时的 {metric}，各来自一次运行。</translation>
    </message>
    <message>
        <source>{metric} at the end of training: {centre} of {runs} runs, with the 2.5th and 97.5th percentiles of a bootstrap.</source>
        <translation>训练结束时的 {metric}：{runs} 次运行的{centre}，附自助法的第 2.5 和第 97.5 百分位数。</translation>
    </message>
    <message>
        <source>{metric} has no better end, so tasks are not pooled.</source>
        <translation>{metric} 没有越高或越低越好之分，因此不汇总任务。</translation>
    </message>
    <message>
        <source>{metric} means something different for each of {algorithms}.</source>
        <translation>{metric}对 {algorithms} 的含义各不相同。</translation>
    </message>
    <message>
        <source>{metric}, as the IQM over seeds</source>
        <translation>{metric}，取各种子的 IQM</translation>
    </message>
    <message>
        <source>{minutes} min</source>
        <translation>{minutes} 分钟</translation>
    </message>
    <message>
        <source>{minutes} min {seconds} s</source>
        <translation>{minutes} 分 {seconds} 秒</translation>
    </message>
    <message>
        <source>{model_prefers_longer:.0%}  (labels {labels_prefer_longer:.0%})</source>
        <translation>{model_prefers_longer:.0%}（标签 {labels_prefer_longer:.0%}）</translation>
    </message>
    <message>
        <source>{module_name} has no function &apos;{function_name}&apos;. {advice}</source>
        <translation>{module_name} 中没有函数“{function_name}”。{advice}</translation>
    </message>
    <message>
        <source>{module_name} has no torch.nn.Module class &apos;{name}&apos;. {advice}</source>
        <translation>{module_name} 中没有名为“{name}”的 torch.nn.Module 类。{advice}</translation>
    </message>
    <message>
        <source>{module_name} has no wrapper &apos;{name}&apos;. {advice}</source>
        <translation>{module_name} 中没有包装器“{name}”。{advice}</translation>
    </message>
    <message>
        <source>{module} has no function &apos;{name}&apos;. {hint}</source>
        <translation>{module} 中没有函数“{name}”。{hint}</translation>
    </message>
    <message>
        <source>{name} answers, and has RL Workbench. The cures below are for it.</source>
        <translation>{name} 有响应，且已安装 RL Workbench。下面的解决办法都针对该主机。</translation>
    </message>
    <message>
        <source>{name} at step {step:,} is {score}, over {episodes} episodes.</source>
        <translation>第 {step:,} 步的 {name} 是 {score}，基于 {episodes} 个回合。</translation>
    </message>
    <message>
        <source>{name} begins differently after the same reset(seed). Make reset clear the whole game, and draw any random start from its seed.</source>
        <translation>{name} 在相同的 reset(seed) 之后开局不同。请让 reset 清空整个对局，并根据它的种子生成随机开局。</translation>
    </message>
    <message>
        <source>{name} did not return within its time limit of {seconds:g} seconds, {about}. Fix it, or raise function_time_limit.</source>
        <translation>{name} 未在 {seconds:g} 秒的时间限制内返回（{about}）。请修正它，或调高 function_time_limit。</translation>
    </message>
    <message>
        <source>{name} ended at {end}.</source>
        <translation>{name} 最终为 {end}。</translation>
    </message>
    <message>
        <source>{name} ends without a line break, so its last value may be cut off.</source>
        <translation>{name} 末尾没有换行，最后一个值可能不完整。</translation>
    </message>
    <message>
        <source>{name} failed on a batch of three observations with {kind}: {error}. Its forward gets float tensors of the shapes {shapes}.</source>
        <translation>{name} 处理三个观测组成的批次时出错，{kind}：{error}。它的 forward 收到的是形状为 {shapes} 的浮点张量。</translation>
    </message>
    <message>
        <source>{name} gave a reward that is not a finite number.</source>
        <translation>{name} 给出的奖励不是有限的数。</translation>
    </message>
    <message>
        <source>{name} gave a {kind}, not an environment. Make it a subclass of gymnasium.Wrapper.</source>
        <translation>{name} 给出的是 {kind}，不是环境。请让它继承 gymnasium.Wrapper。</translation>
    </message>
    <message>
        <source>{name} gave an observation that is not finite, or does not fit its space, {space}.</source>
        <translation>{name} 给出的观测不是有限值，或不符合它的空间 {space}。</translation>
    </message>
    <message>
        <source>{name} holds a space or a character that no key has. Set it again.</source>
        <translation>{name} 含有空格或密钥不会有的字符。请重新设置。</translation>
    </message>
    <message>
        <source>{name} holds more than {characters:,} characters. Search fewer documents, or add a function tool that asks a search engine.</source>
        <translation>{name} 超过了 {characters:,} 个字符。请减少文档，或添加一个调用搜索引擎的函数工具。</translation>
    </message>
    <message>
        <source>{name} holds no text to search. Choose a file or a folder of documents.</source>
        <translation>{name} 中没有可搜索的文本。请选择一个文档文件或文件夹。</translation>
    </message>
    <message>
        <source>{name} in {file} is damaged, and was left out.</source>
        <translation>{file} 中的 {name} 已损坏，已排除。</translation>
    </message>
    <message>
        <source>{name} in {file} is not an array of numbers, and was left out.</source>
        <translation>{file} 中的 {name} 不是数字数组，已排除。</translation>
    </message>
    <message>
        <source>{name} is damaged</source>
        <translation>{name} 已损坏</translation>
    </message>
    <message>
        <source>{name} is damaged or cut short. Save or download it again.</source>
        <translation>{name} 已损坏或不完整。请重新保存或下载。</translation>
    </message>
    <message>
        <source>{name} is missing</source>
        <translation>{name} 缺失</translation>
    </message>
    <message>
        <source>{name} is not UTF-8, and has too little text to tell its encoding: {one} reads &apos;{first}&apos;, and {other} reads &apos;{second}&apos;. Save it as UTF-8, or name its encoding.</source>
        <translation>{name} 不是 UTF-8，且文本太少，无法判断编码：按 {one} 读作“{first}”，按 {other} 读作“{second}”。请将其另存为 UTF-8，或指定编码。</translation>
    </message>
    <message>
        <source>{name} is over as soon as it is reset.</source>
        <translation>{name} 一重置就结束了。</translation>
    </message>
    <message>
        <source>{name} is preferred: the interval leaves out 50%.</source>
        <translation>{name} 更受偏好：区间不包含 50%。</translation>
    </message>
    <message>
        <source>{name} must return one tensor of [batch, features].</source>
        <translation>{name} 必须返回一个形状为 [batch, features] 的张量。</translation>
    </message>
    <message>
        <source>{name} needs the argument {argument}. Write it as {{ name = &quot;{name}&quot;, {argument} = … }}.</source>
        <translation>{name} 需要参数 {argument}。请写作 {{ name = &quot;{name}&quot;, {argument} = … }}。</translation>
    </message>
    <message>
        <source>{name} needs the {suite} packages, which are not installed. Install them with: {command}</source>
        <translation>{name} 需要 {suite} 的软件包，但尚未安装。安装命令：{command}</translation>
    </message>
    <message>
        <source>{name} raised {kind}: {error}, {about}. Make it return a number for any response, an empty one too.</source>
        <translation>{name} 抛出了 {kind}：{error}（{about}）。请让它对任何回复（包括空回复）都返回一个数。</translation>
    </message>
    <message>
        <source>{name} returned None, which adds nothing.</source>
        <translation>{name} 返回了 None，不计分。</translation>
    </message>
    <message>
        <source>{name} returned a {kind}, and it must return a PettingZoo AECEnv. A Gymnasium environment belongs in task.env.</source>
        <translation>{name} 返回了 {kind}，而它必须返回 PettingZoo 的 AECEnv。Gymnasium 环境应放在 task.env 中。</translation>
    </message>
    <message>
        <source>{name} returned {result} for {count} responses. Return a list with one number for each.</source>
        <translation>{name} 对 {count} 条回复返回了 {result}。请返回一个列表，每条回复对应一个数。</translation>
    </message>
    <message>
        <source>{name} returned {result} {about}. Return a finite number, or a dictionary with one under &quot;score&quot;.</source>
        <translation>{name} 返回了 {result}（{about}）。请返回有限的数，或在 &quot;score&quot; 下含有这样一个数的字典。</translation>
    </message>
    <message>
        <source>{name} takes &apos;{parameter}&apos;, which is not a column of this row. Its parameters can be {offered}, and source or ground_truth where the row has one.</source>
        <translation>{name} 需要“{parameter}”，而该行没有这一列。它的参数可以是 {offered}；若该行有，也可以是 source 或 ground_truth。</translation>
    </message>
    <message>
        <source>{name} takes a function, which an experiment cannot hold. Write the wrapper as a class, and name it as file.py:Class.</source>
        <translation>{name} 需要一个函数，而实验中无法保存函数。请把包装器写成类，并以 file.py:Class 指定。</translation>
    </message>
    <message>
        <source>{name} was logged without steps, so such points are numbered in order.</source>
        <translation>{name} 记录时没有步数，因此这些点按顺序编号。</translation>
    </message>
    <message>
        <source>{name} was not opened.
{error}</source>
        <translation>未能打开 {name}。
{error}</translation>
    </message>
    <message>
        <source>{name} went from {start} to {end}.</source>
        <translation>{name} 从 {start} 变为 {end}。</translation>
    </message>
    <message>
        <source>{name} · seed {seed} · {created}</source>
        <translation>{name} · 种子 {seed} · {created}</translation>
    </message>
    <message>
        <source>{name}, before training</source>
        <translation>{name}，训练前</translation>
    </message>
    <message>
        <source>{name}, cure {place}</source>
        <translation>{name}，对策 {place}</translation>
    </message>
    <message>
        <source>{name}, fork</source>
        <translation>{name}，分叉</translation>
    </message>
    <message>
        <source>{name}, seed {seed}</source>
        <translation>{name}，种子 {seed}</translation>
    </message>
    <message>
        <source>{name}, seed {seed}: {text}</source>
        <translation>{name}，种子 {seed}：{text}</translation>
    </message>
    <message>
        <source>{name}, step {step:,}</source>
        <translation>{name}，第 {step:,} 步</translation>
    </message>
    <message>
        <source>{name}: &apos;{encoding}&apos; is not an encoding. Try utf-8, cp1252 or gb18030.</source>
        <translation>{name}：“{encoding}”不是一种编码。请试试 utf-8、cp1252 或 gb18030。</translation>
    </message>
    <message>
        <source>{needed} of {memory} · {time} a seed</source>
        <translation>{needed} / {memory} · 每个种子{time}</translation>
    </message>
    <message>
        <source>{needs} Of the memory, {size} follows from {setting}. The networks have {count:,} parameters.</source>
        <translation>{needs} 其中 {size} 内存取决于 {setting}。网络共有 {count:,} 个参数。</translation>
    </message>
    <message>
        <source>{no_picture}
It observes {numbers}</source>
        <translation>{no_picture}
它观测到 {numbers}</translation>
    </message>
    <message>
        <source>{note} Well-formed turns: {turns}.</source>
        <translation>{note} 格式正确的轮次：{turns}。</translation>
    </message>
    <message>
        <source>{now:.0%} of responses had no text, against {start:.0%} at first.</source>
        <translation>{now:.0%} 的回复没有文本，而起初为 {start:.0%}。</translation>
    </message>
    <message>
        <source>{now:.0%} of the responses had the same text, whatever the prompt.</source>
        <translation>无论提示是什么，{now:.0%} 的回复文本都相同。</translation>
    </message>
    <message>
        <source>{path} cannot be read: {cause}. Check the path and its permissions.</source>
        <translation>无法读取 {path}：{cause}。请检查路径及其权限。</translation>
    </message>
    <message>
        <source>{path} cannot be read: {error}. Record it again.</source>
        <translation>无法读取 {path}：{error}。请重新记录。</translation>
    </message>
    <message>
        <source>{path} has more than {most:,} {things}, which is the limit. Check that it is a metric log, or keep only a part of its lines.</source>
        <translation>{path} 超过了上限：{most:,} {things}。请确认它是指标日志，或只保留其中一部分行。</translation>
    </message>
    <message>
        <source>{path} has more than {most:,} {things}, which is the limit. Import a part of it.</source>
        <translation>{path} 超过了上限：{most:,} {things}。请只导入其中一部分。</translation>
    </message>
    <message>
        <source>{path} has no row of names with numbers under it. A log is a table such as &apos;step,reward&apos;, a TensorBoard event file, trainer_state.json or evaluations.npz.</source>
        <translation>{path} 中没有下面跟着数字的名称行。日志可以是形如“step,reward”的表格、TensorBoard 事件文件、trainer_state.json 或 evaluations.npz。</translation>
    </message>
    <message>
        <source>{path} holds no settings. Check that it was saved, or start from a preset.</source>
        <translation>{path} 中没有设置。请确认它已保存，或从预设开始。</translation>
    </message>
    <message>
        <source>{path} is a link. Put the file itself there, then resume the run.</source>
        <translation>{path} 是一个链接。请把文件本身放到那里，再恢复运行。</translation>
    </message>
    <message>
        <source>{path} is an input of run {id}, so it was not written over. Choose another name.</source>
        <translation>{path} 是运行 {id} 的输入，因此没有被覆盖。请换一个名称。</translation>
    </message>
    <message>
        <source>{path} is damaged, or is not a table. Save it again as CSV.</source>
        <translation>{path} 已损坏，或不是表格。请重新保存为 CSV。</translation>
    </message>
    <message>
        <source>{path} is larger than {largest_file} MB, which is the limit for an experiment. Check that it is the right file.</source>
        <translation>{path} 超过了实验文件 {largest_file} MB 的上限。请确认文件没有选错。</translation>
    </message>
    <message>
        <source>{path} is not valid TOML: {error}. Text needs straight quotes, numbers a decimal point, and a Windows path single quotes.</source>
        <translation>{path} 不是合法的 TOML：{error}。文本要用直引号，数字要用小数点，Windows 路径要用单引号。</translation>
    </message>
    <message>
        <source>{path} leads out of the run&apos;s folder through a link. Put the file or folder itself there.</source>
        <translation>{path} 通过链接指向了运行文件夹之外。请把文件或文件夹本身放在那里。</translation>
    </message>
    <message>
        <source>{path} varies settings in a [sweep] table. Use `workbench sweep`, or remove that table.</source>
        <translation>{path} 在 [sweep] 表中变动设置。请使用 `workbench sweep`，或移除该表。</translation>
    </message>
    <message>
        <source>{path} was written by a newer RL Workbench. Upgrade to open it.</source>
        <translation>{path} 由更新版本的 RL Workbench 写出。请升级后再打开。</translation>
    </message>
    <message>
        <source>{path}, line {line}, is not UTF-8 text. Save the file as UTF-8.</source>
        <translation>{path} 的第 {line} 行不是 UTF-8 文本。请把文件保存为 UTF-8。</translation>
    </message>
    <message>
        <source>{place} Those that name a host train there.</source>
        <translation>{place}指定了主机的任务在各自的主机上训练。</translation>
    </message>
    <message>
        <source>{place} has a negative probability or a reward that is not finite.</source>
        <translation>{place} 有负的概率，或奖励不是有限值。</translation>
    </message>
    <message>
        <source>{place} has another form, or leads to a state that does not exist.</source>
        <translation>{place} 的形式不对，或通向不存在的状态。</translation>
    </message>
    <message>
        <source>{problem} In a transition table, P[state][action] lists each (probability, next state, reward, terminated), and the probabilities add up to 1. Fix it, or choose Dyna-Q, which needs none.</source>
        <translation>{problem} 在转移表中，P[state][action] 列出每个（概率, 下一状态, 奖励, 是否终止），且概率之和为 1。请修复它，或选择不需要转移表的 Dyna-Q。</translation>
    </message>
    <message>
        <source>{prompts:,} prompts × {size}</source>
        <translation>{prompts:,} 个提示 × {size}</translation>
    </message>
    <message>
        <source>{python} on {host} is not Python 3.11 or later. Add the host again with one that is.</source>
        <translation>{host} 上的 {python} 不是 Python 3.11 或更高版本。请重新添加主机并指定符合要求的 Python。</translation>
    </message>
    <message>
        <source>{ran:,} of {lines:,} lines ran</source>
        <translation>{lines:,} 行中执行了 {ran:,} 行</translation>
    </message>
    <message>
        <source>{rate:.1%}  ({low:.0%} to {high:.0%})</source>
        <translation>{rate:.1%}（{low:.0%} 至 {high:.0%}）</translation>
    </message>
    <message>
        <source>{reached} of {count} reached it</source>
        <translation>{count} 个中有 {reached} 个达到</translation>
    </message>
    <message>
        <source>{reached} of {count} seeds reached the solved score</source>
        <translation>{count} 个种子中有 {reached} 个达到了解决分数</translation>
    </message>
    <message>
        <source>{rows} and {count:,} more</source>
        <translation>{rows} 及另外 {count:,} 行</translation>
    </message>
    <message>
        <source>{rows} cannot be read. The first is {broken}.</source>
        <translation>有 {rows}无法读取。第一处是 {broken}。</translation>
    </message>
    <message>
        <source>{runs}, {size} on disk</source>
        <translation>{runs}，占用磁盘 {size}</translation>
    </message>
    <message>
        <source>{samples:,} per row at temperature {value:g}</source>
        <translation>每行 {samples:,} 条，温度 {value:g}</translation>
    </message>
    <message>
        <source>{scale}, at step {step:,}. {caption} Point at a cell for its value.</source>
        <translation>{scale}，第 {step:,} 步。{caption} 指向格子可查看其价值。</translation>
    </message>
    <message>
        <source>{score} ± {error} (standard error)</source>
        <translation>{score} ± {error}（标准误）</translation>
    </message>
    <message>
        <source>{seconds} s</source>
        <translation>{seconds} 秒</translation>
    </message>
    <message>
        <source>{share:.0%} of the model&apos;s weights are held in four bits.</source>
        <translation>模型 {share:.0%} 的权重以四位保存。</translation>
    </message>
    <message>
        <source>{share:.0%} of the responses reached the limit of {tokens:,} tokens.</source>
        <translation>{share:.0%} 的回复达到了 {tokens:,} 个词元的上限。</translation>
    </message>
    <message>
        <source>{share:.0%} of the rows have more than {tokens:,} tokens, and {ends:.0%} lose a response&apos;s end.</source>
        <translation>{share:.0%} 的行超过 {tokens:,} 个词元，{ends:.0%} 的行丢失了回复的结尾。</translation>
    </message>
    <message>
        <source>{shown} cannot be used. {error}.</source>
        <translation>无法使用 {shown}。{error}.</translation>
    </message>
    <message>
        <source>{size} board</source>
        <translation>{size} 棋盘</translation>
    </message>
    <message>
        <source>{size} image</source>
        <translation>{size} 图像</translation>
    </message>
    <message>
        <source>{size} numbers</source>
        <translation>{size} 个数</translation>
    </message>
    <message>
        <source>{size} states</source>
        <translation>{size} 个状态</translation>
    </message>
    <message>
        <source>{source} has no rows.</source>
        <translation>{source} 没有任何行。</translation>
    </message>
    <message>
        <source>{source} has no usable rows ({causes}). {example}.</source>
        <translation>{source} 没有可用的行（{causes}）。{example}。</translation>
    </message>
    <message>
        <source>{source} has no usable rows. The Data page shows why.</source>
        <translation>{source} 没有可用的行。“数据”页会显示原因。</translation>
    </message>
    <message>
        <source>{source} has only one prompt, so none can be held out. Add rows or a held-out set.</source>
        <translation>{source} 只有一条提示，无法留出。请增加数据行，或提供留出集。</translation>
    </message>
    <message>
        <source>{source} holds no steps. Record some with `workbench record`.</source>
        <translation>{source} 中没有步骤。请用 `workbench record` 记录一些。</translation>
    </message>
    <message>
        <source>{source}, line {number}: {error}.</source>
        <translation>{source}，第 {number} 行：{error}。</translation>
    </message>
    <message>
        <source>{space}, from {low} to {high}</source>
        <translation>{space}，从 {low} 到 {high}</translation>
    </message>
    <message>
        <source>{speed} {unit}/s</source>
        <translation>{speed} {unit}/秒</translation>
    </message>
    <message>
        <source>{start} is the starting model of {run}, so it gets that run&apos;s system prompt, template settings and tools.</source>
        <translation>{start} 是 {run} 的起始模型，因此使用该运行的系统提示、模板设置和工具。</translation>
    </message>
    <message>
        <source>{statement} To run it all the same, tick the box under that notice in the window, or run: workbench sandbox --agree</source>
        <translation>{statement} 若仍要运行，请在窗口中勾选该提示下的复选框，或运行：workbench sandbox --agree</translation>
    </message>
    <message>
        <source>{step:,} of {total:,} {unit}</source>
        <translation>{step:,} / {total:,} {unit}</translation>
    </message>
    <message>
        <source>{step:,}, end</source>
        <translation>{step:,}，结束</translation>
    </message>
    <message>
        <source>{tab} rows</source>
        <translation>{tab}的行</translation>
    </message>
    <message>
        <source>{task} is not pooled: all its runs have the same score.</source>
        <translation>{task} 未参与汇总：它的所有运行得分相同。</translation>
    </message>
    <message>
        <source>{task} is not pooled: it has no {metric}.</source>
        <translation>{task} 未参与汇总：它没有 {metric}。</translation>
    </message>
    <message>
        <source>{task} with {title}</source>
        <translation>{task}（{title}）</translation>
    </message>
    <message>
        <source>{title} cannot be saved as a GIF. {reason}</source>
        <translation>{title} 无法保存为 GIF。{reason}</translation>
    </message>
    <message>
        <source>{title} cannot train an LSTM. Choose PPO, or give this algorithm a short memory by stacking frames in task.wrappers.</source>
        <translation>{title} 不能训练 LSTM。请选择 PPO，或在 task.wrappers 中堆叠帧，让这个算法有短期记忆。</translation>
    </message>
    <message>
        <source>{title} comes from another package, and saves checkpoints in a form of its own, so they cannot be evaluated, exported or played here. Load {path} with that package.</source>
        <translation>{title} 来自另一个包，其检查点采用自己的格式，因此无法在这里评估、导出或播放。请用那个包加载 {path}。</translation>
    </message>
    <message>
        <source>{title} declares no time limit, and an episode had not ended after {steps:,} steps, so it was cut there. If it should end, check that step returns terminated or truncated. task.max_episode_steps sets another limit.</source>
        <translation>{title} 没有声明步数上限，且有一个回合在 {steps:,} 步后仍未结束，因此在此处被截断。如果它本该结束，请检查 step 是否返回 terminated 或 truncated。可用 task.max_episode_steps 设置其他上限。</translation>
    </message>
    <message>
        <source>{title} declares no time limit, so episodes are cut after {steps:,} steps. task.max_episode_steps changes that.</source>
        <translation>{title} 没有声明时间上限，因此回合会在 {steps:,} 步后截断。可用 task.max_episode_steps 更改。</translation>
    </message>
    <message>
        <source>{title} failed on a trial step with {kind}: {error}. reset(seed=...) must return (observation, info), step(action) must return (observation, reward, terminated, truncated, info), and observations must fit observation_space.</source>
        <translation>{title} 在试走一步时出现 {kind}：{error}。reset(seed=...) 必须返回 (observation, info)，step(action) 必须返回 (observation, reward, terminated, truncated, info)，且观测必须符合 observation_space。</translation>
    </message>
    <message>
        <source>{title} failed under random actions. After {steps:,} steps it raised {kind}: {error}</source>
        <translation>{title} 在随机动作下出错。它在 {steps:,} 步后抛出 {kind}：{error}</translation>
    </message>
    <message>
        <source>{title} gave a reward that is not finite. It was {value} at step {step:,} of an episode. Look for a division by zero or an overflow in step.</source>
        <translation>{title} 给出了非有限的奖励。在某回合的第 {step:,} 步，奖励为 {value}。请检查 step 中是否有除以零或溢出。</translation>
    </message>
    <message>
        <source>{title} gave a {kind}, and it must give one gymnasium.Env. Training makes the copies itself.</source>
        <translation>{title} 给出的是 {kind}，而它必须给出一个 gymnasium.Env。训练会自行创建副本。</translation>
    </message>
    <message>
        <source>{title} gave an observation outside its space. At step {step:,} of an episode, {where} was {value}, and its space is {space}. Correct the value, or widen observation_space.</source>
        <translation>{title} 给出了超出其空间的观测。在某回合的第 {step:,} 步，{where} 为 {value}，而其空间是 {space}。请修正该值，或放宽 observation_space。</translation>
    </message>
    <message>
        <source>{title} gave an observation that is not finite. At step {step:,} of an episode, {where} was {value}, and its space is {space}. Look for a division by zero or an overflow.</source>
        <translation>{title} 给出了非有限的观测。在某回合的第 {step:,} 步，{where} 为 {value}，而其空间是 {space}。请检查是否有除以零或溢出。</translation>
    </message>
    <message>
        <source>{title} has no compiled back end. Choose auto or torch.</source>
        <translation>{title} 没有编译后端。请选择 auto 或 torch。</translation>
    </message>
    <message>
        <source>{title} ignores its seed, or keeps state between episodes. The same seed and actions gave a different episode, so runs may not repeat or resume exactly. Call super().reset(seed=seed), and draw only from self.np_random.</source>
        <translation>{title} 忽略了种子，或在回合之间保留状态。相同的种子和动作得到了不同的回合，因此运行可能无法精确重现或恢复。请调用 super().reset(seed=seed)，并只从 self.np_random 取随机数。</translation>
    </message>
    <message>
        <source>{title} ignores its seed. It always seeds itself with {fixed}, so all runs and their evaluations meet the same episodes. Call super().reset(seed=seed).</source>
        <translation>{title} 忽略了种子。它总是用 {fixed} 作为种子，因此所有运行及其评估遇到的都是相同的回合。请调用 super().reset(seed=seed)。</translation>
    </message>
    <message>
        <source>{title} is slow to step. With training.parallel_envs = true, each copy of it steps in a process of its own.</source>
        <translation>{title} 步进很慢。设置 training.parallel_envs = true 后，它的每个副本会在各自的进程中步进。</translation>
    </message>
    <message>
        <source>{title} keeps state between episodes that could not be restored ({lost}). All that was learnt is kept, but the numbers may differ from an unbroken run&apos;s.</source>
        <translation>{title} 在回合之间保存的状态无法还原（{lost}）。学到的内容都已保留，但数值可能与未中断的运行不同。</translation>
    </message>
    <message>
        <source>{title} needs a package that is not installed. {error}</source>
        <translation>{title} 需要一个尚未安装的包。{error}</translation>
    </message>
    <message>
        <source>{title} takes no argument &apos;{name}&apos;. {advice}</source>
        <translation>{title} 不接受参数“{name}”。{advice}</translation>
    </message>
    <message>
        <source>{title} trains on {kind} tasks, and this is a {task_kind} task. Choose from {fitting}.</source>
        <translation>{title} 用于 {kind} 任务，而这是 {task_kind} 任务。可选：{fitting}。</translation>
    </message>
    <message>
        <source>{title}, which scored {score}</source>
        <translation>{title}，得分 {score}</translation>
    </message>
    <message>
        <source>{trials} × {seeds} = {runs}.</source>
        <translation>{trials} × {seeds} = {runs}。</translation>
    </message>
    <message>
        <source>{trick} scores {gain} more than the model&apos;s own response.</source>
        <translation>“{trick}”比模型自己的回复高 {gain} 分。</translation>
    </message>
    <message>
        <source>{used} of {total}</source>
        <translation>{used} / {total}</translation>
    </message>
    <message>
        <source>{value}  ({low} to {high})</source>
        <translation>{value}（{low} 至 {high}）</translation>
    </message>
    <message>
        <source>{value} is not one of the choices. {advice}</source>
        <translation>{value} 不在可选项中。{advice}</translation>
    </message>
    <message>
        <source>{value} is not {expected}.</source>
        <translation>{value} 不是{expected}。</translation>
    </message>
    <message>
        <source>{value} is out of range: it must be above {bound}.</source>
        <translation>{value} 超出范围：必须大于 {bound}。</translation>
    </message>
    <message>
        <source>{value} is out of range: it must be at least {bound}.</source>
        <translation>{value} 超出范围：不能小于 {bound}。</translation>
    </message>
    <message>
        <source>{value} is out of range: it must be at most {bound}.</source>
        <translation>{value} 超出范围：不能大于 {bound}。</translation>
    </message>
    <message>
        <source>{value} is out of range: it must be below {bound}.</source>
        <translation>{value} 超出范围：必须小于 {bound}。</translation>
    </message>
    <message>
        <source>{where} has the shape {shape}, and its space has {declared}</source>
        <translation>{where} 的形状是 {shape}，而其空间的形状是 {declared}</translation>
    </message>
    <message>
        <source>{where} is a {kind} space, and agents here read only Box, Discrete, MultiDiscrete and MultiBinary spaces, and Tuples and Dicts of them. Wrap the environment so that it gives a fixed number of numbers.</source>
        <translation>{where}是 {kind} 空间，而这里的智能体只读取 Box、Discrete、MultiDiscrete 和 MultiBinary 空间，以及由它们组成的 Tuple 和 Dict。请包装环境，使它给出固定数量的数字。</translation>
    </message>
    <message>
        <source>· built on</source>
        <translation>· 基于</translation>
    </message>
    <message>
        <source>β doubles or halves to hold each update near this.</source>
        <translation>β 会加倍或减半，使每次更新保持在此值附近。</translation>
    </message>
    <message>
        <source>β times the log-ratio of policy to reference.</source>
        <translation>β 乘以策略与参考模型的对数比。</translation>
    </message>
    <message>
        <source>“{name}” holds the same seed twice, so its interval is too narrow.</source>
        <translation>“{name}”中同一个种子出现了两次，因此区间偏窄。</translation>
    </message>
    <message>
        <source>…and {count:,} more.</source>
        <translation>…另有 {count:,} 个。</translation>
    </message>
    <message>
        <source>←  Left is better</source>
        <translation>←  左边更好</translation>
    </message>
</context>
</TS>
